package suite

import (
	"context"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// An attempt is one try at one recipe, or at one page that is none.
type attempt struct {
	Result
	*run
	recipe *recipe.Recipe // nil for such a page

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
	isOnGuests := r.HasGuests() && !r.Files.Has(layout.Dockerfile)
	switch {
	case fault != nil:
		a.fail(NoVerdict, "the recipe is invalid: %v", fault)
	case r.Pending:
		a.fail(Skipped, "it is pending")
	case r.Preview != nil:
		a.fail(Skipped, "a preview has no verdict")
	case a.Layer == 1 && r.HasGuests() && a.Config.Browser == "webkit":
		a.fail(Skipped, "its guests need SharedArrayBuffer, which WebKit does not give the page")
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
		a.fail(Skipped, "it runs on its guests, and has no Dockerfile")
	default:
		a.runContainer(ctx)
	}
	if a.AllPages && a.Verdict != nil {
		a.checkOtherPages(ctx)
	}
}

// require reports whether the recipe has a file, and else leaves it without a verdict.
func (a *attempt) require(name string) bool {
	if !a.plan.Has(a.recipe, name) {
		a.fail(NoVerdict, "%s/%s is missing", a.recipe.Dir, name)
	}
	return a.plan.Has(a.recipe, name)
}

// record takes over an outcome's failure and warnings. Their messages start with prefix.
func (a *attempt) record(o runner.Outcome, prefix string) {
	if !a.Status.Failed() {
		a.evidence = o
	}
	a.retryable = !o.OutOfRetries
	if o.Err != nil {
		a.fail(NoVerdict, "%s%v", prefix, o.Err)
	} else if o.Report != nil {
		for _, p := range o.Report.Problems {
			a.fail(Broken, "%s%s [%s]", prefix, p.Message, p.Code)
		}
	}
	for _, warning := range o.Warnings {
		a.addMessage("warning: %s%s", prefix, warning)
	}
}

// path returns the absolute one of a file of the recipe.
func (a *attempt) path(name string) string {
	return filepath.Join(a.plan.Root, a.recipe.Files.Real, name)
}

func (a *attempt) build(ctx context.Context) {
	t, err := target.ImageOf(a.plan, a.recipe)
	if err != nil {
		a.fail(NoVerdict, "%v", err)
		return
	}
	a.record(a.runner.Build(ctx, t), "")
}

func (a *attempt) runContainer(ctx context.Context) {
	t, err := target.ImageOf(a.plan, a.recipe)
	if err != nil {
		a.fail(NoVerdict, "%v", err)
		return
	}
	if a.Publish != nil {
		a.addPublish(&t)
	}
	o := a.runner.Run(ctx, t)
	a.takeVerdict(o, "")
	if o.Err != nil {
		return
	}
	a.snapshot = o.Document
	if a.WriteSnapshots || a.Publish != nil {
		err := disk.WriteAndSweep(disk.File{Path: a.path(layout.Snapshot), Data: o.Document})
		a.SnapshotWritten = err == nil
		if err != nil {
			a.fail(NoVerdict, "%v", err)
		}
	}
	if a.Drift && a.Layer == 2 {
		a.checkDrift(ctx)
	}
}

// takeVerdict records the outcome that decides the recipe's verdict.
func (a *attempt) takeVerdict(o runner.Outcome, prefix string) {
	a.evidence, a.Unconfirmed, a.Runs = o, o.Unconfirmed(), o.Runs
	if o.Verdict != "" {
		a.setVerdict(o.Verdict)
	}
	a.record(o, prefix)
}
