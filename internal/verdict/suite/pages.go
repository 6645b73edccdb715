package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// takeVerdictFromPage opens the page in a directory of the site, whose verdict is the attempt's.
func (a *attempt) takeVerdictFromPage(ctx context.Context, dir string) {
	prefix := ""
	if a.AllPages {
		prefix = dir + ": "
	}
	v := a.open(ctx, dir, a.Expected)
	a.takeVerdict(v.Outcome, prefix)
	a.explain(v, prefix)
}

// checkOtherPages holds to the recipe's verdict each of its pages that has not given it.
func (a *attempt) checkOtherPages(ctx context.Context) {
	r := a.recipe
	var dirs []string
	if a.Layer > 1 && a.plan.HasHTML(r) && a.require(layout.Page) {
		dirs = append(dirs, r.PageDir())
	}
	if r.Japanese && a.plan.Has(r, layout.JapanesePage) {
		dirs = append(dirs, layout.Translations+r.PageDir())
	}
	for _, dir := range dirs {
		o := a.open(ctx, dir, *a.Verdict)
		// The recipe's verdict does not rest on this page.
		o.Warnings = slices.DeleteFunc(o.Warnings, func(w string) bool { return w == o.Doubt })
		a.record(o.Outcome, dir+": ")
		if o.Verdict != "" && o.Verdict != *a.Verdict {
			a.fail(Broken, "%s: the page gives %s, but the recipe's verdict is %s", dir, o.Verdict, *a.Verdict)
		}
		if o.Verdict != *a.Verdict || len(o.notFound) > 0 {
			a.explain(o, dir+": ")
		}
	}
}

// A visit is the outcome of one page of the site.
type visit struct {
	runner.Outcome
	top      string   // the site's URL
	notFound []string // the paths that it asked for in vain before it settled, if that is to fail it
}

// open serves the site, and judges the page in one of its directories.
func (a *attempt) open(ctx context.Context, dir string, want contract.Verdict) visit {
	served, isStrict := serve.Site{Plan: a.plan, Replaced: a.ownSnapshot}, a.AllPages || a.recipe == nil
	if isStrict && a.Config.Browser == "webkit" {
		served.Prelude = browser.SignalScript // its driver cannot run a script before the page's own
	}
	server, err := served.StartVisit()
	if err != nil {
		return visit{Outcome: runner.Outcome{Err: err, Report: new(page.Report)}}
	}
	defer server.Close()
	var t runner.Target
	if a.recipe != nil {
		t = target.OfRecipe(a.plan, a.recipe)
	}
	t.Screenshot = func(v contract.Verdict) bool { return a.Out != "" && v != want }
	t.URL, t.Expected, t.IsThorough = server.URL(dir), want, isStrict
	v := visit{Outcome: a.runner.Run(ctx, t), top: server.Top}
	v.Report = cmp.Or(v.Report, new(page.Report))
	v.Warnings = append(v.Warnings, server.Warnings()...)
	// No browser shows every 404, but the server knows them all.
	allowed := slices.Concat(t.AllowFailed, a.Config.AllowFailed)
	for _, miss := range server.Missing() {
		name := strings.TrimPrefix(miss.URL, v.top)
		counts := v.Report.Timeline.IsBeforeVerdict(miss.URL, miss.At) && !page.IsAllowed(miss.URL, allowed)
		if isStrict && counts && !slices.Contains(v.notFound, name) {
			v.notFound = append(v.notFound, name)
		}
	}
	a.FailedRequests = append(a.FailedRequests, v.Report.FailedRequests...)
	a.IssueURL = cmp.Or(a.IssueURL, v.Report.UpstreamURL)
	return v
}

// ownSnapshot puts the one that this run has made beside a layer 2 page.
func (a *attempt) ownSnapshot(name string) (site.File, bool) {
	return site.File{Content: a.snapshot}, a.Layer == 2 && a.snapshot != nil && name == a.recipe.PageDir()+layout.Snapshot
}

// explain fails a page that lacks a file of the site, and says what may be behind any failure.
func (a *attempt) explain(o visit, prefix string) {
	for _, name := range o.notFound {
		a.fail(Broken, "%s%s is a 404", prefix, name)
	}
	if !a.Status.Failed() {
		return
	}
	if o.Report.Detail != "" || a.Status == Unexpected && o.Report.Message != "" {
		a.addMessage("the page says: %s", cmp.Or(o.Report.Detail, o.Report.Message))
	}
	for _, failed := range o.Report.FailedRequests {
		name, isOnSite := strings.CutPrefix(failed.URL, o.top)
		if missing := a.plan.Explain(name); isOnSite && failed.IsNotFound() && !missing.IsPrivate {
			a.addMessage("%v", missing)
		}
	}
}
