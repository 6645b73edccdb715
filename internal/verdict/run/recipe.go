package run

import (
	"context"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
	"github.com/vivarium-tools/genindex/recipe"
)

// A recipeRun fills in the row of one recipe.
type recipeRun struct {
	*job
	recipe     *recipe.Recipe
	row        *report.Row
	isOfLatest bool // it runs the newest release, and not the pinned one

	trial versions.Trial // the zero value runs the recipe as it is pinned
	last  outcome.Run    // that has given its verdict, or failed to
}

func (j *job) recipeTask(r *recipe.Recipe) report.Task {
	return report.Task{Row: report.RowOf(j.plan, r), Do: func(ctx context.Context, row *report.Row) {
		_, hasPin := j.plan.Versions[r.Slug]
		isOfLatest := j.opts.Latest && hasPin && j.plan.IsPublished(r) && r.Layer != 3
		asPinned := *row
		(&recipeRun{job: j, recipe: r, row: row, isOfLatest: isOfLatest}).steps(ctx)
		if isOfLatest && j.opts.Drift { // the site shows the pinned release, so that must be run too
			(&recipeRun{job: j, recipe: r, row: &asPinned}).steps(ctx)
			row.TakeWorse(asPinned)
		}
	}}
}

// steps are all that is done for a recipe. Each of them looks whether it is wanted, and whether it has what it needs.
// A step's error means that there is no verdict, and ends the list.
func (r *recipeRun) steps(ctx context.Context) {
	for _, step := range []func(context.Context) error{
		r.checkSource,
		r.chooseRelease,
		r.takeVerdict,
		r.buildReplay,
		r.writeSnapshot,
		r.checkDrift,
		r.checkOtherPages,
	} {
		if err := step(ctx); err != nil {
			r.row.Fail(report.NoVerdict, err)
			return
		}
	}
}

func (r *recipeRun) checkSource(context.Context) error { return target.Check(r.plan, r.recipe) }

// chooseRelease finds the newest release, and what is expected of it, for a run of that.
func (r *recipeRun) chooseRelease(ctx context.Context) error {
	if !r.isOfLatest {
		return nil
	}
	recorded, err := catalogue.AffectedBy(r.recipe)
	if err != nil {
		return err
	}
	if recorded != nil && !recorded.NewestHasBug() {
		r.row.Expected = contract.Unreproduced
	}
	record := strings.Join(append([]string{"verdict", "versions", r.recipe.Slug, "--record"}, r.opts.Flags...), " ")
	r.row.Cures = report.Cures{
		IfFixed: "find the release that fixed it: " + record,
		IfBack:  "tell upstream that the bug is back, and since which release: " + record,
	}
	r.trial, err = versions.Latest(ctx, r.plan, r.recipe, r.runner)
	r.row.Release = r.trial.Release.Version
	return err
}

// takeVerdict runs the recipe, or reads the snapshot of a replay.
func (r *recipeRun) takeVerdict(ctx context.Context) error {
	if r.isReadFromSnapshot() {
		return r.readSnapshot()
	}
	if why := target.WhySkipped(r.plan, r.recipe, r.runner.Config); why != "" {
		r.row.Skip(why)
		return nil
	}
	t, err := target.OfRecipe(r.plan, r.recipe)
	if err != nil {
		return err
	}
	t.Expected = r.row.Expected
	r.trial.Apply(&t)
	if t.Page != nil {
		t.Page.IsThorough = r.opts.AllPages
		t.Page.WantsScreenshot = r.opts.Collector.ScreenshotUnless(t.Expected)
	}
	series := r.runner.Run(ctx, t)
	r.last = series.Run
	r.row.Take(series)
	if r.opts.AllPages {
		failForMissing(r.row, series.Run)
	}
	return nil
}

// isReadFromSnapshot reports whether the recipe is a replay that is not to be run.
func (r *recipeRun) isReadFromSnapshot() bool {
	needsSnapshot := r.plan.Has(r.recipe, layout.Snapshot) || !r.recipe.HasGuests()
	return r.recipe.Layer == 3 && r.plan.IsPublished(r.recipe) && !r.opts.Replay && needsSnapshot
}

// buildReplay builds the Dockerfile of a replay that is not run, under --build.
func (r *recipeRun) buildReplay(ctx context.Context) error {
	if !r.opts.Build || !r.isReadFromSnapshot() || target.WhySkipped(r.plan, r.recipe, r.runner.Config) != "" {
		return nil
	}
	t, err := target.ImageOf(r.plan, r.recipe)
	if err != nil {
		return err
	}
	if log, err := r.runner.Build(ctx, t); err != nil {
		r.row.TakeOther(outcome.Series{Run: outcome.Run{Outcome: outcome.Failed(err), BuildLog: log}})
	}
	return nil
}

// containerVerdict returns the verdict that a container has given in this run, if one has.
func (r *recipeRun) containerVerdict() (outcome.Verdict, bool) {
	v, ok := r.last.Outcome.(outcome.Verdict)
	return v, ok && v.ImageRef != ""
}

// writeSnapshot writes a container's verdict into its recipe, under --write-snapshots.
func (r *recipeRun) writeSnapshot(context.Context) error {
	if v, ok := r.containerVerdict(); ok && r.opts.WriteSnapshots {
		if err := v.Write(target.SnapshotPath(r.plan, r.recipe)); err != nil {
			r.row.Lose(err)
		}
	}
	return nil
}
