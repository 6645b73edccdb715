package index

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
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
	loadSchema := startLoadingSchema(fsys)
	defer loadSchema() //nolint:errcheck // fsys is not read after the return
	tree, err := recipe.Read(fsys, recipe.Options{Overrides: opts.Overrides, Exclude: opts.Exclude})
	if err != nil {
		return nil, err
	}
	result, err := build(tree, loadSchema, opts)
	if err != nil {
		return nil, err
	}
	for _, r := range tree.Recipes {
		if r.Err != nil {
			return nil, r.Err
		}
	}
	result.Findings = finding.Sort(result.Findings)
	if finding.Fails(result.Findings, opts.Strict) {
		return &Result{Findings: result.Findings}, nil
	}
	return result, nil
}

// Build is the second step of [Generate], for a caller that has read the tree. Whatever
// the findings, which it does not sort, its bytes are those of the recipes that are listed.
func Build(fsys fs.FS, tree *recipe.Tree, opts Options) (*Result, error) {
	return build(tree, startLoadingSchema(fsys), opts)
}

// startLoadingSchema returns the function that waits for the schema, which takes longer than a small tree does.
func startLoadingSchema(fsys fs.FS) func() (*schema.Schema, error) {
	load := sync.OnceValues(func() (*schema.Schema, error) { return schema.Index.Load(fsys) })
	go load() //nolint:errcheck // the next call returns the same
	return load
}

func build(tree *recipe.Tree, loadSchema func() (*schema.Schema, error), opts Options) (*Result, error) {
	site, err := address.NewSite(opts.Repo, opts.PagesURL, opts.SourceURL)
	if err != nil {
		return nil, err
	}
	listed := slices.DeleteFunc(slices.Clone(tree.Recipes), func(r *recipe.Recipe) bool { return !r.IsListed() })
	entries := iter.Map(listed, func(r **recipe.Recipe) document.Value { return entry(*r, site) })
	// The one value is both checked and written, so what was checked is what is published.
	index := members{
		document.Str("index", contract.Version),
		document.Str("contract", contract.Version),
		document.List(schema.Entries, entries),
	}.object()

	result, projects := &Result{RecipeCount: len(listed)}, projectEntries(listed, tree.Overlay, site)
	var encoding sync.WaitGroup
	encoding.Go(func() {
		result.Recipes = index.Encode()
		result.Projects = members{document.Str("index", contract.Version),
			document.List("projects", projects)}.object().Encode()
	})
	log := finding.Log{Findings: slices.Concat(tree.Findings, tree.Overlay.Findings), Err: tree.Overlay.Err}
	if s, err := loadSchema(); log.OK(err) {
		violations, err := s.Check(&index)
		log.OK(err)
		if violations != nil {
			log.Add(blame(violations, s, listed, finding.Fails(tree.Findings, false))...)
		}
	}
	encoding.Wait()
	result.ProjectCount = len(projects)
	result.Findings = log.Findings
	return result, log.Err
}
