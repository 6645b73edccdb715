package pipeline

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
)

// Stage lays the recipes out in the built site at dir, where the index says they are.
func Stage(w *settings.Workspace, dir string, progress func(string)) (Result, error) {
	c, err := load(w, catalogue.Options{Site: true})
	if err != nil {
		return Result{}, err
	}
	top := disk.Abs(w.WorkDir, dir)
	job, err := stage.Prepare(c, top)
	if err != nil {
		return Result{}, err
	}
	if fails(c) {
		return failure(c.AllFindings(), "nothing was copied"), nil
	}
	tally, err := job.Write(func(done, total int) { progress(fmt.Sprintf("staged %d of %d directories", done, total)) })
	if err != nil {
		return Result{}, err
	}
	pages := 0
	for _, r := range c.Recipes {
		if r.HasPage() {
			pages++
		}
	}
	return success(c, "staged %s in %s; %s written, %d current", finding.Count(pages, "recipe"), w.Show(top), finding.Count(tally.Written, "file"), tally.Current), nil
}
