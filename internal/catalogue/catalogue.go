// Package catalogue judges each recipe of a tree once. All commands read the one
// value that [Load] returns, so they agree on what is wrong with a recipe.
//
// The packages below it do the parts of that work.
package catalogue

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/build"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Catalogue is what is known of a tree.
type Catalogue struct {
	*settings.Workspace
	URLs    site.URLs
	Index   *build.Result
	Recipes []*Recipe     // sorted by layer and slug, broken and pending ones included
	Site    *publish.Plan // nil unless it was asked for

	// These two belong to no one recipe. All findings are as the tree's policy has them.
	Findings []finding.Finding
	Err      error

	bySlug func() map[string][]*Recipe // a slug that is used twice has two
}

// A Recipe is one of a catalogue.
type Recipe struct {
	*scan.Recipe
	Files    []publish.File // those of its directory that are published, if the site was asked for
	Findings []finding.Finding
	Err      error // why some part of it could not be read
}

// HasFile reports whether a file of r's directory is published.
func (r *Recipe) HasFile(name string) bool {
	_, ok := publish.Find(r.Files, name)
	return ok
}

// Options say what is wanted beyond the index.
type Options struct {
	Site     bool                   // list the files that would be published, and plan the site
	Only     func(slug string) bool // if not nil, the tree is taken to have no other recipes
	HashOnly bool                   // as in [build.Options]
	// Visit, if not nil, sees each recipe with its source, on all cores. Its error becomes the recipe's.
	Visit func(*scan.Source) error
}

// Load reads the workspace's tree. It fails only if there is no telling which recipes that has.
func Load(w *settings.Workspace, opts Options) (*Catalogue, error) {
	urls, err := w.URLs()
	if err := cmp.Or(w.NeedTree(), err); err != nil {
		return nil, err
	}
	l := loader{Options: opts, exclude: w.Exclude, files: map[*scan.Recipe][]publish.File{}, errs: map[*scan.Recipe]error{}}
	which := scan.Options{Overrides: w.Overrides, Exclude: w.Exclude, Only: opts.Only}
	built := build.Run(w.FS, build.Options{Options: which, URLs: urls, HashOnly: opts.HashOnly, Visit: l.visit})
	if built.Tree.Log.Err != nil {
		return nil, built.Tree.Log.Err
	}

	c := &Catalogue{Workspace: w, URLs: urls, Index: built}
	c.bySlug = sync.OnceValue(c.groupBySlug)
	for _, r := range built.Tree.Recipes {
		c.Recipes = append(c.Recipes, &Recipe{Recipe: r, Files: l.files[r], Err: cmp.Or(r.Err(), l.errs[r])})
	}
	if opts.Site {
		c.Site = publish.Planner{FS: w.FS, Tree: built.Tree, Files: l.files, Exclude: w.Exclude, URLs: urls, Redirects: w.Redirects}.Plan(&l.log)
	}
	c.Err = cmp.Or(built.Log.Err, l.log.Err)
	c.Add(slices.Concat(built.Log.Findings, l.log.Findings)...)
	return c, nil
}

// A loader gathers what can be learnt of a recipe only while its source is at hand.
type loader struct {
	Options
	exclude []string

	mu    sync.Mutex
	files map[*scan.Recipe][]publish.File
	errs  map[*scan.Recipe]error
	log   finding.Log
}

func (l *loader) visit(source *scan.Source) {
	var files []publish.File
	var log finding.Log
	if l.Site && source.HasPage() {
		files = publish.RecipeFiles(source, l.exclude, &log)
	}
	if l.Visit != nil {
		log.OK(l.Visit(source))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if files != nil {
		l.files[source.Recipe] = files
	}
	if log.Err != nil {
		l.errs[source.Recipe] = log.Err
	}
	l.log.Add(log.Findings...)
}

func (c *Catalogue) groupBySlug() map[string][]*Recipe {
	bySlug := make(map[string][]*Recipe, len(c.Recipes))
	for _, r := range c.Recipes {
		bySlug[r.Slug] = append(bySlug[r.Slug], r)
	}
	return bySlug
}

// Has reports whether a recipe has the given slug.
func (c *Catalogue) Has(slug string) bool { return c.bySlug()[slug] != nil }

// Slugs yields those of all recipes, in no order.
func (c *Catalogue) Slugs() iter.Seq[string] { return maps.Keys(c.bySlug()) }

// Select returns the recipes that a command's arguments name, by slug or by path. With none, it returns all.
func (c *Catalogue) Select(args []string) ([]*Recipe, error) {
	slugs, err := c.Workspace.Slugs(args)
	if err != nil || len(slugs) == 0 {
		return c.Recipes, err
	}
	for _, slug := range slugs {
		if !c.Has(slug) {
			return nil, fmt.Errorf("the tree has no recipe %s%s", finding.Quote(slug), finding.Suggest(slug, slices.Collect(c.Slugs())))
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Recipes), func(r *Recipe) bool { return !slices.Contains(slugs, r.Slug) }), nil
}

// FirstErr returns the catalogue's own error, or else the first of one of the recipes, or nil.
func (c *Catalogue) FirstErr(recipes []*Recipe) error {
	err := c.Err
	for _, r := range recipes {
		err = cmp.Or(err, r.Err)
	}
	return err
}
