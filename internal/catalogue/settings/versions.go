package settings

import (
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Versions say how a recipe is run on other releases of what it pins.
type Versions struct {
	Pin          string // a text in which {} stands for the version
	From         string // where the releases are listed
	Since, Until string // the oldest and the newest release that count, or ""
	At           finding.Place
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
	o.Unknown(finding.Error, []string{"pin", "from", "since", "until"})
	o.Require("pin", `"lark=={}"`)
	return Versions{
		Pin: o.String("pin"), From: o.StringThat("from", IsSource, SourceForm),
		Since: o.String("since"), Until: o.String("until"), At: o.File.AtKey(v),
	}
}
