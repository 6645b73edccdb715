package schema

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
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

var escapeSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\u([[:xdigit:]]{4})|\\u\{([[:xdigit:]]+)\}|\\.`)
})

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

// badPattern returns a finding at the first pattern that Go's regexp does not take, or nil.
func (s *Schema) badPattern() (fault error) {
	for _, id := range slices.Sorted(maps.Keys(s.sources)) {
		f := s.sources[id]
		eachPattern(&f.Root, func(pattern *string, at *document.Value) {
			if _, err := regexp.Compile(*pattern); err != nil && fault == nil {
				fault = f.At(at).Errorf(finding.BadSchema, "this schema cannot be used: in the pattern %s, %s", finding.Quote(*pattern), explainPattern(*pattern, err))
			}
		})
	}
	return fault
}

func explainPattern(pattern string, err error) string {
	switch {
	case regexp.MustCompile(`\(\?<?[=!]`).MatchString(pattern):
		return `look-around is not supported; state the rule with "not" or "allOf" and plain patterns`
	case regexp.MustCompile(`\\[1-9k]`).MatchString(pattern):
		return "back-references are not supported; spell the alternatives out"
	}
	return strings.TrimPrefix(err.Error(), "error parsing regexp: ")
}
