package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"
	"github.com/vivarium-tools/genindex/internal/genindex/output"
)

// Generate writes the index files that are stale.
func Generate(w *settings.Workspace) (Result, error) {
	r, pair, err := startOutputs(w)
	if err != nil {
		return Result{}, err
	}
	if r.failed() {
		return r.fail("nothing was written"), nil
	}
	written, err := pair.Stale()
	if err != nil {
		return Result{}, err
	}
	var removed []string
	if len(written) > 0 {
		removed = diff.CompareItems(pair.RecipesOnDisk(), r.listed()).Removed
	}
	if err := pair.Write(written); err != nil {
		return Result{}, err
	}
	if len(written) == 0 {
		return r.current(), nil
	}
	var names []string
	for _, f := range written {
		names = append(names, filepath.Base(f.Path))
	}
	result := r.succeed("%s; wrote %s in %s", r.counts(), finding.Join(names, "and"), w.Show(w.OutDir()))
	if len(removed) > 0 {
		result.Summary += fmt.Sprintf("; removed %s: %s", finding.Count(len(removed), "recipe"), output.List(removed))
	}
	return result, nil
}

// listed returns the recipes of the new index.
func (r *run) listed() []diff.Item {
	recipes := make([]diff.Item, 0, r.RecipeCount)
	for recipe := range r.Tree.Listed() {
		recipes = append(recipes, diff.Item{Name: recipe.Slug})
	}
	return recipes
}

// Print returns recipes.json as its output, and writes nothing.
func Print(w *settings.Workspace) (Result, error) {
	r, err := start(w, nil)
	if err != nil {
		return Result{}, err
	}
	if r.failed() {
		return r.fail("there is no index to print"), nil
	}
	result := r.succeed("%s", r.counts())
	result.Output = slices.Concat(r.Recipes...)
	return result, nil
}

// startOutputs builds the index for its place on disk, and returns the outputs as they should be.
func startOutputs(w *settings.Workspace) (r *run, pair output.Pair, err error) {
	if err = w.NeedTree(); err == nil {
		pair, err = output.Locate(w.Root, w.OutDir())
	}
	if err == nil {
		r, err = start(w, nil)
	}
	if err == nil {
		pair[0].Want, pair[1].Want = r.Recipes, [][]byte{r.Projects}
	}
	return r, pair, err
}

// current ends a run that found nothing to change.
func (r *run) current() Result {
	return r.succeed("%s; the index in %s is current", r.counts(), r.Show(r.OutDir()))
}
