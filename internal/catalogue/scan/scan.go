// Package scan reads a tree once, and keeps all that it learns: every recipe,
// whether sound, broken or pending, with its listing and the places of its values.
package scan

import (
	"fmt"
	"io/fs"
	"iter"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

// batchSize is how many recipes one core takes at a time.
const batchSize = 16

// A Tree is what a scan has learnt.
type Tree struct {
	Layers  []*Layer
	Recipes []*Recipe   // sorted by layer and slug
	Log     finding.Log // of the whole tree, its recipes included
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

// Select returns a test for the recipes with the given slugs. With none, it passes all.
func (t *Tree) Select(slugs []string) (func(slug string) bool, error) {
	var known []string
	for _, r := range t.Recipes {
		known = append(known, r.Slug)
	}
	chosen := map[string]bool{}
	for _, slug := range slugs {
		chosen[slug] = true
		if !slices.Contains(known, slug) {
			return nil, fmt.Errorf("the tree has no recipe %s%s", finding.Quote(slug), finding.Suggest(slug, known))
		}
	}
	return func(slug string) bool { return len(slugs) == 0 || chosen[slug] }, nil
}

// A Visitor is handed the recipes in numbered batches, on all cores, as soon as
// they are read. Clashes between recipes are not yet known then.
type Visitor func(number int, batch []*Recipe)

// Read scans the tree whose root is fsys, on all cores. The visitor may be nil.
// What could not be read at all is in the Err of the tree's log.
func Read(fsys fs.FS, opts Options, visit Visitor) *Tree {
	t := new(Tree)
	if !t.Log.OK(opts.check()) {
		return t
	}
	t.Layers = layers(fsys, opts.Exclude, &t.Log)
	candidates := candidates(t.Layers, opts.Exclude)
	parallel.For((len(candidates)+batchSize-1)/batchSize, func(number int) {
		batch := make([]*Recipe, 0, batchSize)
		for _, r := range candidates[number*batchSize : min((number+1)*batchSize, len(candidates))] {
			r.read(opts.Overrides)
			if r.found {
				batch = append(batch, r)
			}
		}
		if visit != nil {
			visit(number, batch)
		}
	})

	t.Recipes = slices.DeleteFunc(slices.Clone(candidates), func(r *Recipe) bool { return !r.found })
	reportClashes(t.Recipes)
	for _, r := range candidates {
		t.Log.Merge(r.log)
	}
	if len(t.Recipes) == 0 && !t.Log.Failed() {
		t.Log.Add(finding.At(layout.Source).Warnf(finding.NoRecipes, "no recipes, so the index is empty; check the root and the exclusions"))
	}
	return t
}

// reportClashes finds recipes that share a slug or a page.
func reportClashes(recipes []*Recipe) {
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
			r.log.Add(finding.At(r.Dir).Errorf(finding.DuplicatePage,
				"its page_url, …/%s/, is also that of %s; rename or override one of the two", r.Page.Dir(), first.Dir))
			continue
		}
		pages[r.Page] = r
	}
}
