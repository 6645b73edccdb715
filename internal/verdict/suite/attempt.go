package suite

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/safewrite"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

// An attempt is one try at one recipe.
type attempt struct {
	Result
	*run
	recipe *catalogue.Recipe

	outcome   runner.Outcome
	retryable bool // something was run, which may go better next time
}

func (a *attempt) perform(ctx context.Context) {
	r := a.recipe
	fault := r.Fault()
	switch {
	case fault != nil:
		a.fail(NoVerdict, "the recipe is invalid: %v", fault)
	case r.Pending:
		a.fail(Skipped, "it is pending")
	case r.Preview != nil:
		a.fail(Skipped, "a preview has no verdict")
	case a.Layer == 1:
		a.openPage(ctx)
	case a.Layer == 3 && !a.Replay && (a.recipe.HasFile(layout.Snapshot) || !r.IsFormicarium()):
		a.checkSnapshot()
	case r.IsFormicarium() && !a.recipe.HasFile(layout.Dockerfile):
		a.fail(Skipped, "it runs on its guests, and has no Dockerfile")
	default:
		a.runContainer(ctx)
	}
}

// require reports whether the recipe has a file, and else leaves it without a verdict.
func (a *attempt) require(name string) bool {
	if !a.recipe.HasFile(name) {
		a.fail(NoVerdict, "%s/%s is missing", a.recipe.Dir, name)
	}
	return a.recipe.HasFile(name)
}

// try runs a target, and reports whether it gave a verdict.
func (a *attempt) try(ctx context.Context, t runner.Target) bool {
	o := a.runner.Run(ctx, t)
	a.outcome, a.retryable = o, true
	if o.Report != nil {
		a.FailedRequests = append(a.FailedRequests, o.Report.FailedRequests...)
	}
	switch {
	case o.Err != nil:
		a.fail(NoVerdict, "%v", o.Err)
	case o.Breach():
		for _, p := range o.Report.Problems {
			a.fail(Broken, "%s [%s]", p.Message, p.Code)
		}
	default:
		a.setVerdict(o.Verdict)
	}
	for _, warning := range o.Warnings {
		a.addMessage("warning: %s", warning)
	}
	return o.Verdict != ""
}

func (a *attempt) openPage(ctx context.Context) {
	r := a.recipe
	if !a.require(layout.Page) {
		return
	}
	visit, err := serve.Site{Catalogue: a.catalogue}.StartVisit()
	if err != nil {
		a.fail(NoVerdict, "%v", err)
		return
	}
	defer visit.Close()
	url := visit.URL(r.Page.Dir())
	a.try(ctx, runner.Target{
		URL:         url,
		Identity:    page.Identity{Project: r.Project, Issue: r.Issue, Runtime: r.Runtime},
		AllowFailed: a.catalogue.AllowFailed[r.Slug],
		Screenshot:  func(v contract.Verdict) bool { return a.Out != "" && v != a.Expected },
	})
	for _, warning := range visit.Warnings() {
		a.addMessage("warning: %s", warning)
	}
	if !a.Status.Failed() {
		return
	}
	if report := a.outcome.Report; report != nil && report.Detail+report.Message != "" && (a.Status == Unexpected || report.Detail != "") {
		a.addMessage("the page says: %s", cmp.Or(report.Detail, report.Message))
	}
	for _, failed := range a.FailedRequests {
		if name, ok := strings.CutPrefix(failed.URL, visit.URL(site.ProjectDir(r.Project))); ok {
			// What is not the recipe's own is in one of its layer's shared directories.
			if own, ok := strings.CutPrefix(name, r.Path+"/"); ok {
				name = r.Slug + "/" + own
			}
			a.addMessage("%s is missing, or is not published; has the tree's build run?", r.Layer.Listing.Join(name))
		}
	}
}

func (a *attempt) runContainer(ctx context.Context) {
	if !a.require(layout.Dockerfile) {
		return
	}
	limited, cancel := a.Config.WithTimeout(ctx) // the download of the published snapshot is part of the try
	defer cancel()
	r, dir := a.recipe, filepath.Join(a.catalogue.Root, a.recipe.RealDir)
	target := runner.Target{Dockerfile: filepath.Join(dir, layout.Dockerfile), Image: runner.LocalImage(r.Slug), ImageTag: a.imagePrefix() + r.Slug + ":" + latest}
	if a.Publish != nil {
		a.addPublish(&target, r.Slug)
	}
	if !a.try(ctx, target) {
		return
	}
	if a.Layer == 3 && *a.Verdict == contract.Unreproduced {
		a.addMessage("a replay that failed looks the same as a bug that is fixed")
	}
	if a.WriteSnapshots || a.Publish != nil {
		err := safewrite.WriteAndSweep(safewrite.File{Path: filepath.Join(dir, layout.Snapshot), Data: a.outcome.Document})
		a.SnapshotWritten = err == nil
		if err != nil {
			a.fail(NoVerdict, "%v", err)
		}
	}
	if a.Drift && a.Layer == 2 {
		a.checkDrift(limited)
	}
}
