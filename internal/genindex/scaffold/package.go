package scaffold

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A pkg is one release of a package, as --package names it. The zero value is none.
type pkg struct {
	ecosystem
	name, version string
}

// An ecosystem is a registry for whose packages there is a built-in template.
type ecosystem struct {
	registry  string // as a source of releases starts
	separator string // between the name and the version, where the template installs the package
	// release matches a name and one version. A tag such as "latest" is none, nor is a range such as npm's 6.5.
	release  func() *regexp.Regexp
	template builtinTemplate
}

var ecosystems = []ecosystem{
	{"npm", "@", document.LazyRegexp(`^((?:@\w[\w.-]*/)?\w[\w.-]*)@(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$`), npmTemplate},
	{"pypi", "==", document.LazyRegexp(`^(\w[\w.-]*)@(\d[\w.!+-]*)$`), pypiTemplate},
}

// parsePackage reads "npm:qs@6.5.2". For "" it returns the zero value.
func parsePackage(given string) (pkg, error) {
	if given == "" {
		return pkg{}, nil
	}
	registry, release, _ := strings.Cut(given, ":")
	for _, e := range ecosystems {
		if m := e.release().FindStringSubmatch(release); m != nil && e.registry == registry {
			return pkg{e, m[1], m[2]}, nil
		}
	}
	return pkg{}, fmt.Errorf(
		"--package must name one release, as npm:qs@6.5.2 or pypi:lark@1.3.1 does; found %s", finding.Quote(given))
}

// versionsTable returns the lines of genindex.toml by which a recipe for the package runs on its other releases.
func (p pkg) versionsTable(slug string) string {
	return fmt.Sprintf("[versions.%s]\npin = %q\nfrom = %q\n", slug, p.name+p.separator+"{}", p.registry+":"+p.name)
}
