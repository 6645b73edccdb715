package settings

import (
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Versions say how a recipe is run on other releases of what it pins.
type Versions struct {
	Pin  string // a text in which {} stands for the version
	From string // where the releases are listed
	At   finding.Place
}

// SourceForm tells users what [IsSource] accepts.
const SourceForm = "npm:NAME, pypi:NAME or image:NAME"

// IsSource reports whether from names a list of releases.
func IsSource(from string) bool {
	kind, name, _ := strings.Cut(from, ":")
	return name != "" && slices.Contains([]string{"npm", "pypi", "image"}, kind)
}

func readVersions(o document.Fields, v *document.Value) Versions {
	checkSlugKey(o, v)
	if o.Expect(v, document.Object) == nil {
		return Versions{}
	}
	o = o.Within(v)
	o.Unknown(finding.Error, []string{"pin", "from"})
	o.Require("pin", `"lark=={}"`)
	o.Require("from", `"pypi:lark"`)
	return Versions{o.String("pin"), o.StringThat("from", IsSource, SourceForm), o.File.AtKey(v)}
}
