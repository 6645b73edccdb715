package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

// takeVerdictFromPage opens the page in a directory of the site, whose verdict is the attempt's.
func (a *attempt) takeVerdictFromPage(ctx context.Context, dir string) {
	prefix := ""
	if a.AllPages {
		prefix = dir + "/: "
	}
	o, top := a.open(ctx, dir, a.Expected)
	a.takeVerdict(o, prefix)
	a.explain(o, top, prefix)
}

// checkOtherPages holds to the recipe's verdict each of its pages that has not given it.
func (a *attempt) checkOtherPages(ctx context.Context) {
	r := a.recipe
	var dirs []string
	if a.Layer > 1 && publish.HasHTML(r.Files) && a.require(layout.Page) {
		dirs = append(dirs, r.Page.Dir())
	}
	if r.Japanese && r.HasFile(layout.JapanesePage) {
		dirs = append(dirs, r.JapaneseDir())
	}
	for _, dir := range dirs {
		o, top := a.open(ctx, dir, *a.Verdict)
		// The recipe's verdict does not rest on this page.
		o.Warnings = slices.DeleteFunc(o.Warnings, func(w string) bool { return w == runner.UnconfirmedWarning })
		a.record(o, dir+"/: ")
		if o.Verdict != "" && o.Verdict != *a.Verdict {
			a.fail(Broken, "%s/: the page gives %s, but the recipe's verdict is %s", dir, o.Verdict, *a.Verdict)
		}
		if o.Verdict != *a.Verdict || len(o.Report.NotFound) > 0 {
			a.explain(o, top, dir+"/: ")
		}
	}
}

// open serves the site, and judges the page in one of its directories. It also returns the site's URL.
func (a *attempt) open(ctx context.Context, dir string, want contract.Verdict) (o runner.Outcome, top string) {
	visit, err := serve.Site{Catalogue: a.catalogue, Replaced: a.ownSnapshot}.StartVisit()
	if err != nil {
		return runner.Outcome{Err: err, Report: new(page.Report)}, ""
	}
	defer visit.Close()
	t := visit.Target(dir, a.recipe)
	t.Screenshot = func(v contract.Verdict) bool { return a.Out != "" && v != want }
	if a.AllPages || a.recipe == nil {
		t.Own = func(url string) bool {
			name, isOnSite := strings.CutPrefix(url, visit.Top)
			return isOnSite && site.IsOfRecipes(name)
		}
	}
	o = a.runner.Run(ctx, t)
	o.Report = cmp.Or(o.Report, new(page.Report))
	o.Warnings = append(o.Warnings, visit.Warnings()...)
	if o.Blind && t.Own != nil {
		// The server knows what the browser cannot show, and the page says when it was done.
		for _, miss := range visit.Missing() {
			isLate := !o.Report.FinishedAt.IsZero() && miss.At.After(o.Report.FinishedAt)
			isAllowed := page.IsAllowed(miss.URL, slices.Concat(t.AllowFailed, a.Config.AllowFailed))
			if t.Own(miss.URL) && !isLate && !isAllowed && !slices.Contains(o.Report.NotFound, miss.URL) {
				o.Report.NotFound = append(o.Report.NotFound, miss.URL)
			}
		}
	}
	a.FailedRequests = append(a.FailedRequests, o.Report.FailedRequests...)
	a.IssueURL = cmp.Or(a.IssueURL, o.Report.UpstreamURL)
	return o, visit.Top
}

// ownSnapshot puts the one that this run has made beside a layer 2 page.
func (a *attempt) ownSnapshot(name string) (publish.File, bool) {
	return publish.File{Content: a.snapshot}, a.Layer == 2 && a.snapshot != nil && name == a.recipe.Page.Dir()+"/"+layout.Snapshot
}

// explain fails a page that lacks a file of the site, and says what may be behind any failure.
func (a *attempt) explain(o runner.Outcome, top, prefix string) {
	for _, url := range o.Report.NotFound {
		a.fail(Broken, "%s%s is a 404", prefix, strings.TrimPrefix(url, top))
	}
	if !a.Status.Failed() {
		return
	}
	if o.Report.Detail != "" || a.Status == Unexpected && o.Report.Message != "" {
		a.addMessage("the page says: %s", cmp.Or(o.Report.Detail, o.Report.Message))
	}
	for _, failed := range o.Report.FailedRequests {
		if source := a.sourceOf(strings.TrimPrefix(failed.URL, top)); source != "" && failed.IsNotFound() {
			a.addMessage("%s is missing, or is not published; has the tree's build run?", source)
		}
	}
}

// sourceOf returns where the tree would have a file of the site that is in the recipe's project, or "".
func (a *attempt) sourceOf(name string) string {
	r := a.recipe
	if r == nil {
		return ""
	}
	if own, ok := strings.CutPrefix(name, r.Page.Dir()+"/"); ok {
		return r.Dir + "/" + own
	}
	if shared, ok := strings.CutPrefix(name, site.ProjectDir(r.Project)+"/"); ok {
		return r.Layer.Listing.Join(shared)
	}
	return ""
}
