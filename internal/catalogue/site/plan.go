// Package site says which of a tree's files are on its site, and where.
// "genindex stage" copies them there, and "verdict" serves them in place.
package site

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Plan is all that a catalogue puts on its site.
type Plan struct {
	*catalogue.Catalogue
	Dirs      []Dir
	Redirects []Redirect        // those that can be served
	LeftOut   []finding.Finding // a note for each private file, and each directory that was not entered

	privacy    privacy
	needs      map[string]need   // by project
	whyLeftOut map[string]string // by the path of each that LeftOut has
	listings   map[*recipe.Recipe]*listing
	byPage     map[string]*recipe.Recipe // those that have a page, or would have one if they were not broken
	byPath     map[string][]File
}

// A listing is what is in and below a directory of the tree.
type listing struct {
	files   []File
	leftOut map[string]string // why, by their paths
	// ignoredBy, if not empty, is the rule by which Git ignores the recipe as a whole.
	ignoredBy string
}

// A Dir is a directory of the site, with the files in and below it.
type Dir struct {
	Path  string // from the top of the site, with a slash at its end
	Files []File
	// StandsIn says that it is one page, which gives way to any that something else has put there.
	StandsIn bool
}

// IsPublished reports whether a recipe has a directory on the site: it has a page, and Git does not ignore it.
func (p *Plan) IsPublished(r *recipe.Recipe) bool { return r.HasPage() && p.IgnoredBy(r) == "" }

// IgnoredBy returns the rule by which Git ignores a recipe as a whole, or "".
func (p *Plan) IgnoredBy(r *recipe.Recipe) string { return p.listings[r].ignoredBy }

// RecipeAt returns the recipe whose page has a directory of the site, or nil.
func (p *Plan) RecipeAt(dir string) *recipe.Recipe { return p.byPage[dir] }

// FilesOf returns those of a recipe's directory that are published.
func (p *Plan) FilesOf(r *recipe.Recipe) []File { return p.listings[r].files }

// Has reports whether a file of a recipe's directory is published.
func (p *Plan) Has(r *recipe.Recipe, name string) bool {
	_, ok := Find(p.FilesOf(r), name)
	return ok
}

// HasHTML reports whether a recipe has its page, or what the tree's build makes that from.
func (p *Plan) HasHTML(r *recipe.Recipe) bool {
	return p.Has(r, layout.Page) || p.Has(r, layout.PageSource)
}

func (p *Plan) add(dir Dir) {
	p.Dirs = append(p.Dirs, dir)
	p.byPath[dir.Path] = dir.Files
}

// addRecipe adds the directory of a recipe's page, and that of its translation if it has one.
func (p *Plan) addRecipe(r *recipe.Recipe) {
	english := Dir{Path: r.PageDir()}
	japanese := Dir{Path: layout.Translations + english.Path}
	for _, f := range p.FilesOf(r) {
		// A service worker rules only its own directory. The translation takes all else from the English one.
		if f.Name == serviceWorker || strings.HasPrefix(f.Name, formicariumDir+"/") {
			japanese.Files = append(japanese.Files, f)
		}
		if r.Japanese && f.Name == layout.JapanesePage {
			japanese.Files = append(japanese.Files, File{Name: layout.Page, Source: f.Source})
		} else {
			english.Files = append(english.Files, f)
		}
	}
	p.add(english)
	if !r.Japanese {
		return
	}
	if !p.Has(r, layout.JapanesePage) {
		japanese = p.forward(japanese.Path, english.Path)
		japanese.StandsIn = true
	}
	p.add(japanese)
}

// Lookup returns the file that has the given path from the top of the site.
func (p *Plan) Lookup(name string) (File, bool) {
	const deepest = 4 // of the plan's directories, as in ja/repro/lark/1585/
	end := 0
	for range deepest {
		end += strings.IndexByte(name[end:], '/') + 1
		if f, ok := Find(p.byPath[name[:end]], name[end:]); ok {
			return f, true
		}
	}
	return File{}, false
}

// Candidates returns the files that GitHub Pages would answer a path with, the first choice first.
// For the last of three, it redirects to the path with a slash.
func Candidates(name string) []string {
	if name == "" || strings.HasSuffix(name, "/") {
		return []string{name + layout.Page}
	}
	return []string{name, name + ".html", name + "/" + layout.Page}
}
