package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/output"
)

// Generate writes the index files that are stale.
func Generate(w *settings.Workspace) (Result, error) {
	c, pair, err := startOutputs(w)
	if err != nil {
		return Result{}, err
	}
	if fails(c) {
		return failure(c.AllFindings(), "nothing was written"), nil
	}
	written, err := pair.Stale()
	if err != nil {
		return Result{}, err
	}
	var removed []string
	if len(written) > 0 {
		removed = written[0].Removed()
	}
	if err := pair.Write(written); err != nil {
		return Result{}, err
	}
	if len(written) == 0 {
		return current(c), nil
	}
	var names []string
	for _, f := range written {
		names = append(names, filepath.Base(f.Path))
	}
	result := success(c, "%s; wrote %s in %s", counts(c), finding.Join(names, "and"), w.Show(w.OutDir()))
	if len(removed) > 0 {
		result.Summary += fmt.Sprintf("; removed %s: %s", finding.Count(len(removed), "recipe"), output.List(removed))
	}
	return result, nil
}

// Print returns recipes.json as its output, and writes nothing.
func Print(w *settings.Workspace) (Result, error) {
	c, err := load(w, catalogue.Options{})
	if err != nil {
		return Result{}, err
	}
	if fails(c) {
		return failure(c.AllFindings(), "there is no index to print"), nil
	}
	result := success(c, "%s", counts(c))
	result.Output = slices.Concat(c.Index.Recipes...)
	return result, nil
}

// startOutputs builds the index for its place on disk, and returns the outputs as they should be.
func startOutputs(w *settings.Workspace) (c *catalogue.Catalogue, pair output.Pair, err error) {
	if err = w.NeedTree(); err == nil {
		pair, err = output.Locate(w.Root, w.OutDir())
	}
	if err == nil {
		c, err = load(w, catalogue.Options{})
	}
	if err == nil {
		pair[0].Want, pair[1].Want = slices.Concat(c.Index.Recipes...), c.Index.Projects
	}
	return c, pair, err
}

// current ends a run that found nothing to change.
func current(c *catalogue.Catalogue) Result {
	return success(c, "%s; the index in %s is current", counts(c), c.Show(c.OutDir()))
}
