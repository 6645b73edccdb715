// Package layout names the files of a Vivarium tree.
package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// Paths from the root.
const (
	Source    = "src"
	Site      = "docs/site/public"
	API       = Site + "/api" // the two outputs, and the index's schema
	Spec      = Site + "/spec"
	Overlay   = "docs/site/_data/projects.json"
	Settings  = "genindex.toml"
	Allowlist = "tools/fixed-guest-builder/allowlist.json" // of the repositories that guests may come from
)

// Manifest is where any repository declares a reproduction, from its root.
const Manifest = ".vivarium/manifest.toml"

// The outputs.
const (
	Recipes  = "recipes.json"
	Projects = "projects.json"
)

// Files in a recipe's directory.
const (
	Readme       = "README.md" // in any letter case
	Metadata     = "recipe.json"
	Roundtrip    = "roundtrip.json"
	Preview      = "preview.json"
	Japanese     = "i18n.ja.json"
	Page         = "index.html"
	PageSource   = "page.en.html" // if there is one, the tree's build makes Page from it
	JapanesePage = "index.ja.html"
	Dockerfile   = "Dockerfile"
	Trace        = "trace.url"
	Snapshot     = "verdict.json"
	Affected     = "affected.json"
)

// Files in a layer's directory.
const (
	Domain   = "domain.json"
	Pin      = "formicarium.pin.json"
	Template = "_template"
)

// Directories at the top of the built site.
const (
	Repro        = "repro/" // all projects and their recipes
	Translations = "ja/"    // laid out as the site itself is
	SiteAPI      = "api/"   // the index
)

// IsOfRecipes reports whether a path from the top of the site is among the recipes or their translations.
func IsOfRecipes(name string) bool {
	return strings.HasPrefix(strings.TrimPrefix(name, Translations), Repro)
}

// IsStaged reports whether a path from the top of the site is one at which genindex may write.
func IsStaged(name string) bool {
	return IsOfRecipes(name) || name == Page || name == SiteAPI+Recipes || name == SiteAPI+Projects
}

// Layer returns the N of a name of the form layer<N>_*, and whether it has that form.
func Layer(name string) (n string, ok bool) {
	rest, ok := strings.CutPrefix(name, "layer")
	n, _, found := strings.Cut(rest, "_")
	return n, ok && found
}

// IsNumber reports whether the N of a layer's name is a number.
func IsNumber(n string) bool { return n != "" && strings.Trim(n, "0123456789") == "" }

// IsLayerDir reports whether a path from the root is src/layer<N>_*.
func IsLayerDir(dir string) bool {
	_, ok := Layer(path.Base(dir))
	return ok && path.Dir(dir) == Source
}

// SlugOf returns the name of the recipe directory that a path from the root is in, or "".
func SlugOf(name string) string {
	if parts := strings.SplitN(name, "/", 4); len(parts) >= 3 && IsLayerDir(parts[0]+"/"+parts[1]) {
		return parts[2]
	}
	return ""
}

// Within reports whether name is dir or lies below it. Both are paths from the root.
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// IsPart reports whether a directory, given from the root, is part of the tree even
// if it is a checkout of its own: the sources, a layer, a recipe or the site.
func IsPart(dir string) bool {
	return dir == Source || IsLayerDir(dir) || IsLayerDir(path.Dir(dir)) || dir == "docs" || dir == path.Dir(Site)
}

// tooling are the directories that stand beside recipes in a working tree.
var tooling = []string{"node_modules", "scripts", "tests", "test-results", "playwright-report", "blob-report"}

// MayBeRecipe reports whether an entry of a layer directory has a recipe's kind of name.
func MayBeRecipe(name string) bool {
	return name[0] != '_' && name[0] != '.' && !slices.Contains(tooling, name)
}

// Excluded reports whether a directory's name fits one of the [path.Match] patterns.
func Excluded(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // a bad pattern is refused where it is given
		return ok
	})
}

// CheckExclusion returns an error unless pattern is one that [path.Match] takes.
func CheckExclusion(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return finding.Failure{Cause: finding.Quote(pattern) + " is not a glob pattern", Cure: "close its brackets"}
	}
	return nil
}
