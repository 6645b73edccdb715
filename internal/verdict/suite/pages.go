package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// takeVerdictFromPage opens the page in a directory of the site, whose verdict is the attempt's.
func (a *attempt) takeVerdictFromPage(ctx context.Context, dir string) {
	v := a.open(ctx, dir, a.Expected)
	if a.trial.pin != nil && v.Verdict != "" && !v.SawEdits {
		v.Outcome = runner.Outcome{Err: errPinNeverRuns}
	}
	a.takeVerdict(v.Outcome)
	a.checkMissing(v)
}

// checkOtherPages holds to the recipe's verdict each of its pages that has not given it.
func (a *attempt) checkOtherPages(ctx context.Context) {
	r := a.recipe
	if a.Layer > 1 && a.plan.HasHTML(r) && a.require(layout.Page) {
		a.checkOtherPage(ctx, r.PageDir(), layout.Page)
	}
	if r.Japanese && a.plan.Has(r, layout.JapanesePage) {
		a.checkOtherPage(ctx, layout.Translations+r.PageDir(), layout.JapanesePage)
	}
}

func (a *attempt) checkOtherPage(ctx context.Context, dir, name string) {
	v, source := a.open(ctx, dir, *a.Verdict), a.recipe.Files.Join(name)
	// The recipe's verdict does not rest on this page.
	v.Warnings = slices.DeleteFunc(v.Warnings, func(w string) bool { return w == v.Doubt })
	if v.Failure().Cause != "" {
		a.note("in %s", source)
	}
	a.record(v.Outcome)
	if v.Verdict != "" && v.Verdict != *a.Verdict {
		cause := fmt.Sprintf("%s gives %s, but the recipe is %s", source, v.Verdict, *a.Verdict)
		a.fail(Broken, finding.Failure{
			Cause: cause, Cure: "make that page show the recipe's verdict", Evidence: v.PageSays(),
		})
	}
	a.checkMissing(v)
}

// isThorough reports whether a page must have all its files, and fill the pane of its fix.
func (a *attempt) isThorough() bool { return a.AllPages || a.recipe == nil }

// open serves the site, and judges the page in one of its directories.
func (a *attempt) open(ctx context.Context, dir string, want contract.Verdict) serve.Visit {
	served := serve.Site{Plan: a.plan, Replaced: a.ownSnapshot, Edits: a.trial.edits()}
	if a.isThorough() && a.Config.Browser == "webkit" {
		served.Prelude = browser.SignalScript // its driver cannot run a script before the page's own
	}
	var t runner.Target
	if a.recipe != nil {
		t = target.OfRecipe(a.plan, a.recipe)
	}
	t.Screenshot = func(v contract.Verdict) bool { return a.Out != "" && v != want }
	t.Expected, t.IsThorough, t.AllowFailed = want, a.isThorough(), slices.Concat(t.AllowFailed, a.Config.AllowFailed)
	v := served.Visit(dir, t, func(t runner.Target) runner.Outcome { return a.runner.Run(ctx, t) })
	a.FailedRequests = append(a.FailedRequests, v.Report.FailedRequests...)
	a.IssueURL = cmp.Or(a.IssueURL, v.Report.UpstreamURL)
	return v
}

// ownSnapshot puts the one that this run has made beside a layer 2 page.
func (a *attempt) ownSnapshot(name string) (site.File, bool) {
	return site.File{Content: a.snapshot},
		a.Layer == 2 && a.snapshot != nil && name == a.recipe.PageDir()+layout.Snapshot
}

// checkMissing fails a page that lacks a file of the site, if it must have all.
func (a *attempt) checkMissing(v serve.Visit) {
	for _, missing := range v.Missing {
		if a.isThorough() {
			a.fail(Broken, missing)
		}
	}
}
