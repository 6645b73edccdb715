// Package scan reads a tree once, and keeps all that it learns: every recipe,
// whether sound, broken or pending, with its listing and the places of its values.
package scan

import (
	"cmp"
	"io/fs"
	"iter"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

// batchSize is how many recipes one core takes at a time.
const batchSize = 16

// A Tree is what a scan has learnt.
type Tree struct {
	Layers  []*Layer    // sorted by name, and so by number
	Recipes []*Recipe   // sorted by layer and slug
	Log     finding.Log // all findings, and any error that is no one recipe's
}

// Err returns the first error in reading the tree or one of its recipes, or nil.
func (t *Tree) Err() error {
	err := t.Log.Err
	for _, r := range t.Recipes {
		err = cmp.Or(err, r.Err())
	}
	return err
}

// Listed yields the recipes that belong in the index.
func (t *Tree) Listed() iter.Seq[*Recipe] {
	return func(yield func(*Recipe) bool) {
		for _, r := range t.Recipes {
			if r.Listed() && !yield(r) {
				return
			}
		}
	}
}

// A Visitor is handed the recipes in numbered batches, on all cores, as soon as
// they are read. Clashes between recipes are not yet known then.
type Visitor func(number int, batch []*Source)

// Read scans the tree whose root is fsys, on all cores.
func Read(fsys fs.FS, opts Options, visit Visitor) *Tree {
	t := new(Tree)
	if !t.Log.OK(opts.check()) {
		return t
	}
	t.Layers = layers(fsys, opts.Exclude, &t.Log)
	candidates := candidates(t.Layers, opts)
	parallel.For((len(candidates)+batchSize-1)/batchSize, func(number int) {
		batch := make([]*Source, 0, batchSize)
		for _, r := range candidates[number*batchSize : min((number+1)*batchSize, len(candidates))] {
			if source := r.read(opts.Overrides); source != nil {
				batch = append(batch, source)
			}
		}
		visit(number, batch)
	})

	t.Recipes = slices.DeleteFunc(slices.Clone(candidates), func(r *Recipe) bool { return !r.found })
	t.reportClashes()
	for _, r := range candidates {
		if r.found {
			r.log.SetRecipe(r.Slug)
		}
		t.Log.Add(r.log.Findings...)
	}
	if len(t.Recipes) == 0 && !t.Log.Failed() {
		t.Log.Add(finding.At(layout.Source).Warnf(finding.NoRecipes, "no recipes, so the index is empty; check the root and the exclusions"))
	}
	return t
}

// reportClashes finds recipes that share a slug or a page.
func (t *Tree) reportClashes() {
	recipes := t.Recipes
	slugs := make(map[string]*Recipe, len(recipes))
	pages := make(map[site.Page]*Recipe, len(recipes))
	for _, r := range recipes {
		if first := slugs[r.Slug]; first != nil {
			r.log.Add(finding.At(r.Dir).Errorf(finding.DuplicateSlug, "the slug %q is taken by %s; rename one of the two", r.Slug, first.Dir))
			continue
		}
		slugs[r.Slug] = r

		if r.Project == "" || r.Preview != nil || r.Pending {
			continue
		}
		if first := pages[r.Page]; first != nil {
			clash := finding.At(r.Dir).Errorf(finding.DuplicatePage,
				"its page_url, …/%s/, is also that of %s; rename or override one of the two", r.Page.Dir(), first.Dir)
			r.log.Add(clash)
			t.Log.Add(clash.About(first.Slug))
			continue
		}
		pages[r.Page] = r
	}
}
