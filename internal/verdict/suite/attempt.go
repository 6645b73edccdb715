package suite

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// An attempt is one try at an item.
type attempt struct {
	Result
	*run
	recipe *recipe.Recipe // nil for a page that is no recipe
	trial  trial

	evidence  runner.Outcome // of what has failed first, or else of what ran last
	snapshot  []byte         // that a container has given
	retryable bool           // something was run, which may go better next time
}

func (a *attempt) runRecipe(ctx context.Context) {
	r := a.recipe
	fault := a.plan.Fault(r)
	if fault == nil && r.HasPage() {
		fault = target.CheckWritten(a.plan.FS, r.Dir)
	}
	if _, hasPin := a.plan.Versions[r.Slug]; fault == nil && a.Latest && hasPin && r.HasPage() && r.Layer < 3 {
		fault = a.chooseLatest(ctx)
	}
	isOnGuests := r.HasGuests() && !r.Files.Has(layout.Dockerfile)
	switch {
	case fault != nil:
		a.fail(NoVerdict, fault)
	case r.Pending:
		a.skip("it is pending")
	case r.Preview != nil:
		a.skip("a preview has no verdict")
	case a.Layer == 1 && r.HasGuests() && a.Config.Browser == "webkit":
		a.skip("its guests need SharedArrayBuffer, which WebKit does not give the page")
	case a.Layer == 1:
		if a.require(layout.Page) {
			a.takeVerdictFromPage(ctx, r.PageDir())
		}
	case a.Layer == 3 && !a.Replay && (a.plan.Has(r, layout.Snapshot) || !r.HasGuests()):
		a.checkSnapshot()
		if a.Build && !isOnGuests {
			a.build(ctx)
		}
	case isOnGuests:
		a.skip("it runs on its guests, and has no Dockerfile")
	default:
		a.runContainer(ctx)
	}
	if a.AllPages && a.Verdict != nil {
		a.checkOtherPages(ctx)
	}
}

func (a *attempt) skip(why string) { a.Status, a.Notes = Skipped, []string{why} }

// require reports whether the recipe has a file, and else leaves it without a verdict.
func (a *attempt) require(name string) bool {
	if !a.plan.Has(a.recipe, name) {
		a.fail(NoVerdict, a.plan.Explain(a.recipe.PageDir()+name).Failure)
	}
	return a.plan.Has(a.recipe, name)
}

// record takes over an outcome's failure and warnings.
func (a *attempt) record(o runner.Outcome) {
	if !a.Status.Failed() {
		a.evidence = o
	}
	a.retryable = !o.OutOfRetries
	if f, ok := errors.AsType[finding.Failure](o.Err); ok {
		f.Cause = strings.TrimPrefix(f.Cause, a.plan.Root+string(filepath.Separator))
		o.Err = f
	}
	if f := o.Failure(); o.Err != nil {
		a.fail(NoVerdict, f)
	} else if f.Cause != "" {
		a.fail(Broken, f)
	}
	for _, warning := range o.Warnings {
		a.warn(warning)
	}
}

// image returns the target that builds the recipe's Dockerfile, with the edits of any trial.
func (a *attempt) image() (runner.Target, bool) {
	t, err := target.ImageOf(a.plan, a.recipe)
	if err != nil {
		a.fail(NoVerdict, err)
	}
	t.Expected = a.Expected
	a.trial.edit(&t, a.recipe)
	return t, err == nil
}

func (a *attempt) build(ctx context.Context) {
	if t, ok := a.image(); ok {
		a.record(a.runner.Build(ctx, t))
	}
}

func (a *attempt) runContainer(ctx context.Context) {
	t, ok := a.image()
	if !ok {
		return
	} else if a.Publish != nil {
		a.addPublish(&t)
	}
	o := a.runner.Run(ctx, t)
	if o.Err == nil && o.ImageID != "" && o.ImageID == a.trial.pinnedImage {
		o = runner.Outcome{Err: errPinnedImage}
	}
	a.takeVerdict(o)
	if o.Err != nil {
		return
	}
	a.snapshot = o.Document
	if a.WriteSnapshots || a.Publish != nil {
		err := disk.WriteAndSweep(disk.File{
			Path: filepath.Join(a.plan.Root, a.recipe.Files.Real, layout.Snapshot), Data: o.Document,
		})
		a.SnapshotWritten = err == nil
		if err != nil {
			a.Status = ""
			a.fail(NoVerdict, err)
		}
	}
	if a.Drift && a.Layer == 2 {
		a.checkDrift(ctx, o)
	}
}

// takeVerdict records the outcome that decides the recipe's verdict.
func (a *attempt) takeVerdict(o runner.Outcome) {
	a.evidence, a.Unconfirmed, a.Runs = o, o.Unconfirmed(), o.Runs
	if o.Verdict != "" {
		a.setVerdict(o)
	}
	if a.trial.pin != nil { // its report quotes either verdict
		a.After = o
	}
	a.record(o)
}
