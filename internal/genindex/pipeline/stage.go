package pipeline

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/fspath"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
)

// Stage lays the recipes out in the built site at dir, where the index says they are.
func Stage(w *settings.Workspace, dir string, progress func(string)) (Result, error) {
	var planner publish.Planner
	r, err := start(w, planner.Visit)
	top := fspath.Abs(w.WorkDir, dir)
	if err == nil {
		err = stage.CheckPlace(w.Root, r.Tree.Layers, top)
	}
	if err != nil {
		return Result{}, err
	}
	dirs, log := planner.Plan(w.FS, r.Tree, r.urls, w.Redirects)
	r.add(log.Findings...)
	if log.Err != nil {
		return Result{}, log.Err
	}

	pages := 0
	for _, recipe := range r.Tree.Recipes {
		if !recipe.HasPage() {
			continue
		}
		pages++
		if !recipe.Japanese {
			continue
		}
		if _, err := os.Lstat(filepath.Join(top, recipe.JapaneseDir(), layout.Page)); err != nil {
			r.add(finding.At(recipe.Dir+"/"+layout.Japanese).Notef(finding.NoTranslation,
				"the site has no %s/, so that URL forwards to the English page; have the site's build make it", recipe.JapaneseDir()))
		}
	}
	if r.failed() {
		return r.fail("nothing was copied"), nil
	}
	tally, err := stage.Write(w.FS, dirs, top, func(done int) { progress(fmt.Sprintf("staged %d of %d directories", done, len(dirs))) })
	if err != nil {
		return Result{}, err
	}
	return r.succeed("staged %s in %s; %s written, %d current", finding.Count(pages, "recipe"), w.Show(top), finding.Count(tally.Written, "file"), tally.Current), nil
}
