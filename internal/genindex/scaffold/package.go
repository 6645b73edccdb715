package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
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
	isName    func() *regexp.Regexp
	template  builtinTemplate
}

var ecosystems = []ecosystem{
	{"npm", "@", document.LazyRegexp(`^(@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*$`), npmTemplate},
	{"pypi", "==", document.LazyRegexp(`^[A-Za-z0-9][\w.-]*$`), pypiTemplate},
}

var versionForm = document.LazyRegexp("^" + site.VersionPattern + "$")

// isVersion leaves out a tag such as "latest", and a range such as 1.x.
func isVersion(s string) bool {
	return versionForm().MatchString(s) && unicode.IsDigit(rune(s[0])) && !slices.Contains(strings.Split(s, "."), "x")
}

// parsePackage reads "npm:qs@6.5.2". For "" it returns the zero value.
func parsePackage(given string) (pkg, error) {
	if given == "" {
		return pkg{}, nil
	}
	registry, release, _ := strings.Cut(given, ":")
	at := strings.LastIndexByte(release, '@')
	for _, e := range ecosystems {
		if e.registry == registry && at > 0 && e.isName().MatchString(release[:at]) &&
			isVersion(release[at+1:]) {
			return pkg{e, release[:at], release[at+1:]}, nil
		}
	}
	return pkg{}, fmt.Errorf(
		"--package must name one release, as npm:qs@6.5.2 or pypi:lark@1.3.1 does; found %s", finding.Quote(given))
}

// versionsTable returns the lines of genindex.toml by which a recipe for the package runs on its other releases.
func (p pkg) versionsTable(slug string) string {
	return fmt.Sprintf("[versions.%s]\npin = %q\nfrom = %q\n", slug, p.name+p.separator+"{}", p.registry+":"+p.name)
}
