// Package build makes the bytes of recipes.json and projects.json from a tree,
// and checks the first against its schema.
package build

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// Options adjust a build.
type Options struct {
	scan.Options
	URLs site.URLs
	// HashOnly says that recipes.json is not wanted, but only [Result.IsIndex].
	HashOnly bool
	// Visit, if not nil, sees each recipe with its source. It is called on all cores.
	Visit func(*scan.Source)
}

// A Result is what a build has made. Its bytes mean nothing if its log has failed, or its tree has an error.
type Result struct {
	Tree    *scan.Tree
	Overlay Overlay
	Log     finding.Log // the scan's, and the build's own

	Recipes                   [][]byte // in pieces, since joining them would double the memory
	Projects                  []byte
	RecipeCount, ProjectCount int

	pieces []piece
}

// IsValid reports whether the whole tree was read, and the index has passed its schema.
func (r *Result) IsValid() bool { return !r.Log.Failed() && r.Log.Err == nil && r.Tree.Err() == nil }

// Run builds both files for the tree whose root is fsys.
func Run(fsys fs.FS, opts Options) *Result {
	result := new(Result)
	b := &builder{Options: opts, batches: map[int]*batch{}}
	b.rules = sync.OnceValue(func() rules { return loadRules(fsys) })

	// On a small tree, compiling the schema takes longer than all the rest. So it starts
	// at once, on the stack that the library's own start-up has already grown.
	var overlayLog finding.Log
	var wg sync.WaitGroup
	wg.Go(func() { result.Overlay = readOverlay(fsys, &overlayLog) })
	wg.Go(func() { result.Tree = scan.Read(fsys, opts.Options, b.visit) })
	b.rules()
	wg.Wait()

	listed := slices.Collect(result.Tree.Listed())
	result.RecipeCount = len(listed)
	wg.Go(func() { result.Projects, result.ProjectCount = encodeProjects(listed, result.Overlay, opts.URLs) })
	result.Log.Merge(result.Tree.Log)
	result.pieces = b.finish(!result.Tree.Log.Failed() && result.Tree.Err() == nil, &result.Log)
	for _, p := range result.pieces {
		result.Recipes = append(result.Recipes, p.text)
	}
	wg.Wait()
	result.Log.Merge(overlayLog)
	return result
}
