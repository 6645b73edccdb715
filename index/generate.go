package index

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/build"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/recipe"
)

// Options adjust [Generate]. The zero value gives Vivarium's own index.
type Options struct {
	// Repo is the GitHub repository, as owner/name, from which the two base
	// URLs are derived. The default is aletheia-works/vivarium.
	Repo string
	// PagesURL is where the site is served. The default is Repo's GitHub Pages.
	PagesURL string
	// SourceURL is where the tree is browsed. The default is Repo's main branch.
	SourceURL string

	// Overrides and Exclude are as in [recipe.Options].
	Overrides map[string]string
	Exclude   []string

	// Strict makes a warning fail the run, as an error does.
	Strict bool
}

// A Result is what [Generate] made of a tree.
type Result struct {
	// Recipes and Projects are the bytes of recipes.json and projects.json.
	// Both are nil if the findings fail the run.
	Recipes, Projects []byte
	// RecipeCount and ProjectCount are the numbers of entries in them.
	RecipeCount, ProjectCount int
	// Findings holds every problem with the tree, sorted by path and position.
	Findings []recipe.Finding
}

// OK reports whether the tree was good enough to give the two files.
func (r *Result) OK() bool { return r.Recipes != nil }

// Generate builds both index files for the tree whose root is fsys, and checks
// recipes.json against the tree's schema, or the built-in one if it has none.
// The same tree and options always give the same bytes and findings.
//
// An invalid tree is not an error: see [Result.OK]. An error means that the
// options are invalid or that fsys could not be read, as for [recipe.Load].
func Generate(fsys fs.FS, opts Options) (*Result, error) {
	urls, err := site.New(opts.Repo, opts.PagesURL, opts.SourceURL)
	if err != nil {
		return nil, err
	}
	built := build.Run(fsys, build.Options{Options: scan.Options{Overrides: opts.Overrides, Exclude: opts.Exclude}, URLs: urls})
	if err := cmp.Or(built.Log.Err, built.Tree.Err()); err != nil {
		return nil, err
	}
	result := &Result{Findings: finding.Sort(built.Log.Findings)}
	if !finding.Fails(result.Findings, opts.Strict) {
		result.Recipes, result.RecipeCount = slices.Concat(built.Recipes...), built.RecipeCount
		result.Projects, result.ProjectCount = built.Projects, built.ProjectCount
	}
	return result, nil
}
