package lint

import (
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// A subject is what a rule for one recipe is given. A file or a key that is missing reads as empty.
type subject struct {
	*recipe.Recipe
	plan               *site.Checker
	dir                *tree.Dir
	snapshot, affected *document.File
	log                *finding.Log
}

func newSubject(plan *site.Checker, r *recipe.Recipe, documents map[string]*document.File, log *finding.Log) *subject {
	return &subject{
		Recipe: r, plan: plan, dir: r.Files.Remembering(), log: log,
		snapshot: documents[r.Files.Join(layout.Snapshot)], affected: documents[r.Files.Join(layout.Affected)],
	}
}

// pageName returns the file in which the author writes the page. What a build makes of it is not linted.
func (r *subject) pageName() string {
	if r.dir.Has(layout.PageSource) {
		return layout.PageSource
	}
	return layout.Page
}

// metadata returns a string in recipe.json.
func (r *subject) metadata(key string) document.Located {
	return r.Files.Metadata.Lookup(document.String, key)
}

// roundtrip returns a string in roundtrip.json.
func (r *subject) roundtrip(path ...string) document.Located {
	return r.Files.Roundtrip.Lookup(document.String, path...)
}

// text returns one of the recipe's files, or nil if there is none that can be read.
func (r *subject) text(name string) *document.File {
	if !r.dir.Has(name) {
		return nil
	}
	f, err := r.dir.Text(name)
	if document.IsTooLarge(err) && name != layout.Dockerfile { // any other file is of use as it is
		r.log.Add(site.NotChecked(r.dir.Join(name)))
		return nil
	}
	if !r.log.OK(err) || !r.log.OK(document.CheckNUL(f.Path, f.Text())) {
		return nil
	}
	return f
}
