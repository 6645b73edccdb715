package schema

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// eachPattern visits the regular expressions in a schema's file, with the values that they stand at.
func eachPattern(root *document.Value, visit func(pattern *string, at *document.Value)) {
	root.Walk(func(v *document.Value) {
		if v.Key == "pattern" && v.Kind == document.String {
			visit(&v.Text, v)
		}
		for i := 0; v.Key == "patternProperties" && v.Kind == document.Object && i < len(v.Items); i++ {
			visit(&v.Items[i].Key, &v.Items[i])
		}
	})
}

var escapeSequence = document.LazyRegexp(`\\u([[:xdigit:]]{4})|\\u\{([[:xdigit:]]+)\}|\\.`)

// respell writes JavaScript's \u00e9 as Go's regexp takes it.
func respell(pattern *string, _ *document.Value) {
	if strings.Contains(*pattern, `\u`) {
		*pattern = escapeSequence().ReplaceAllStringFunc(*pattern, func(escape string) string {
			if code, ok := strings.CutPrefix(escape, `\u`); ok && code != "" {
				return `\x{` + strings.Trim(code, "{}") + "}"
			}
			return escape
		})
	}
}
