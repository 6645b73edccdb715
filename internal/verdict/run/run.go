// Package run is "verdict run": it runs a tree's recipes from source, and says which are not as expected.
package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/choose"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// Options say which recipes to run, and what to ask of each.
type Options struct {
	Choice       choose.Options
	Pages        []string // directories with a page that is no recipe
	ChangedSince string   // a ref of Git's, or "" for all recipes
	Collector    report.Collector
	Flags        []string // that a command which the report offers needs, to run the recipes in the same way

	Latest, AllPages, Build, Replay, Drift, WriteSnapshots bool
}

// ErrContradicted says that some recipe is not what the catalogue says.
var ErrContradicted = errors.New("a recipe is unexpected, drifted or broken")

// A job is a run that is under way.
type job struct {
	opts   Options
	plan   *site.Plan
	runner *runner.Runner
}

// Run returns an error only if nothing was run. What the recipes have come to is in the report.
// If ctx ends, those that have not finished have no verdict.
func Run(ctx context.Context, w *settings.Workspace, r *runner.Runner, opts Options) (report.Report, error) {
	if opts.Latest && opts.WriteSnapshots {
		return report.Report{},
			errors.New("a snapshot is of the recipe as it is pinned; give --latest or --write-snapshots, not both")
	}
	plan, err := site.Load(w, nil)
	if err != nil {
		return report.Report{}, err
	}
	j := &job{opts, plan, r}
	tasks, unchanged, err := j.chooseTasks()
	if err != nil {
		return report.Report{}, err
	}
	if err := opts.Collector.Check(); err != nil {
		return report.Report{}, err
	}

	result := report.Begin(w.Root)
	result.Unchanged = unchanged
	result.Rows = opts.Collector.Collect(ctx, tasks)
	result.Browser, result.Engine = r.Versions()
	result.Err = j.conclude(result)
	return result, nil
}

// chooseTasks returns one for each recipe and page that is to be run, and how many were left out as unchanged.
func (j *job) chooseTasks() (tasks []report.Task, unchanged int, err error) {
	recipes, err := j.opts.Choice.Recipes(j.plan)
	if err != nil {
		return nil, 0, err
	}
	pages, err := j.findPages()
	if err != nil {
		return nil, 0, err
	}
	chosen := len(recipes) + len(pages)
	if j.opts.ChangedSince != "" {
		changes, err := choose.ChangesSince(j.plan, j.opts.ChangedSince)
		if err != nil {
			return nil, 0, err
		}
		recipes = slices.DeleteFunc(recipes, func(r *recipe.Recipe) bool {
			hasChanged := changes.MayChangeVerdict(r) || j.opts.AllPages && changes.MayChangePages(r)
			return !hasChanged
		})
		pages = slices.DeleteFunc(pages, func(p lonePage) bool {
			return !changes.InLayer(p.layer) && !changes.Touch(p.source)
		})
	}
	for _, r := range recipes {
		if j.opts.Replay && r.Layer == 3 && r.HasPage() && len(j.runner.Config.EngineArgs) == 0 {
			return nil, 0, target.ErrReplay
		}
		tasks = append(tasks, j.recipeTask(r))
	}
	for _, p := range pages {
		tasks = append(tasks, j.pageTask(p))
	}
	return tasks, chosen - len(tasks), nil
}

// conclude returns nil if the rows show the chosen part of the catalogue to be true.
func (j *job) conclude(result report.Report) error {
	if slices.ContainsFunc(result.Rows, func(r report.Row) bool { return r.Status.ContradictsCatalogue() }) {
		return ErrContradicted
	}
	if err := j.opts.Choice.CheckWhole(j.plan, len(result.Rows)+result.Unchanged); err != nil {
		return err
	}
	if n := result.Failures(); n > 0 {
		return fmt.Errorf("no verdict for %s", finding.Count(n, "recipe"))
	}
	return nil
}
