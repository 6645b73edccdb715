package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

// The time for a screenshot. A page that gave no verdict may well be stuck.
const (
	screenshotTime      = 15 * time.Second
	stuckScreenshotTime = time.Second
)

// errBlind is the doubt about a fix in a browser that does not show everything.
var errBlind = finding.Failure{
	Cause: "this browser cannot show all failed requests of the page, so this may be a failed download and no fix",
	Cure:  "run it in Chromium",
}

// runPage opens the page once, in a browser that others may share. If that stops answering, there is
// no telling which page has stopped it. So each is tried again in a browser of its own.
func (r *Runner) runPage(ctx context.Context, t Target) outcome.Run {
	// Only Chromium gives the focus to several pages at once.
	slot, giveBack := r.browsers.borrow(r.Config.Browser == "firefox" || r.Config.Browser == "webkit")
	defer giveBack()
	run, b := r.visit(ctx, slot, t)
	_, hasFailed := run.Outcome.(outcome.NoVerdict)
	if !hasFailed || b == nil || ctx.Err() != nil || answers(b, lastAnswerTime) {
		return run
	}
	slot.drop(b)
	b.Close()
	run, b = r.visit(ctx, newShared[browser.Browser](), t)
	if b != nil {
		b.Close()
	}
	return run
}

// visit judges the page in a new tab. It also returns the browser, if one has started.
func (r *Runner) visit(ctx context.Context, in *shared[browser.Browser], t Target) (outcome.Run, browser.Browser) {
	watch := page.Watch{
		URL: t.Page.URL, Identity: t.Page.Identity, IsThorough: t.Page.IsThorough,
		AllowFailed: slices.Concat(r.Config.AllowFailed, t.Page.AllowFailed),
		Deadline:    time.Now().Add(r.Config.Timeout), ErrTimeout: r.Config.ErrTimeout(),
	}
	server, err := r.serve(t.Page, &watch)
	if err != nil {
		return outcome.Run{Outcome: outcome.Failed(err)}, nil
	}
	if server != nil {
		defer server.Close()
	}
	r.Config.Progress(fmt.Sprintf("waiting for %s to settle, for at most %v", watch.URL, r.Config.Timeout))

	opening, cancel := context.WithDeadlineCause(ctx, watch.Deadline, watch.ErrTimeout)
	defer cancel()
	b, err := in.get(opening, r.openBrowser)
	if err != nil {
		return outcome.Run{Outcome: outcome.Failed(err)}, nil
	}
	watch.Tab, err = b.NewTab(opening)
	if err != nil {
		return outcome.Run{Outcome: outcome.Failed(err)}, b
	}
	defer watch.Tab.Close()
	r.mu.Lock()
	r.browserVersion = b.Version()
	r.mu.Unlock()

	run := judgePage(ctx, watch, t)
	if server != nil {
		run.Warnings = append(run.Warnings, server.Warnings()...)
		run.Missing = server.MissingBefore(run.Page.Timeline, watch.AllowFailed)
	}
	if wants := t.Page.WantsScreenshot; wants != nil && wants(run.Claim()) {
		takeScreenshot(ctx, watch.Tab, &run)
	}
	return run, b
}

// serve starts the server of a page's site, and points the watch at it. It returns nil for a page that has a URL.
func (r *Runner) serve(p *Page, watch *page.Watch) (*serve.Visit, error) {
	if p.Site == nil {
		return nil, nil
	}
	site := *p.Site
	if p.IsThorough && r.Config.Browser == "webkit" {
		site.Prelude = browser.SignalScript // its driver cannot run a script before the page's own
	}
	server, err := site.Start()
	if err != nil {
		return nil, err
	}
	watch.URL = server.URLOf(p.Dir)
	watch.Site = page.Site{URL: server.URLOf(""), WhyMissing: server.WhyMissing}
	return server, nil
}

// judgePage waits for the page of a watch, and says what it has come to.
func judgePage(ctx context.Context, watch page.Watch, t Target) outcome.Run {
	report, err := watch.Run(ctx)
	var word contract.Verdict
	if report.Conforms && t.Page.AwaitFixCandidate {
		word, err = watch.AwaitFixCandidate(ctx)
	} else if report.Conforms {
		word = *report.Verdict
	}
	run := outcome.Run{Page: &report, Console: watch.Tab.Journal().ConsoleErrors()}
	if err == nil && len(report.FailedRequests) > 0 {
		run.Warnings = append(run.Warnings, report.FailedRequests[0].Describe(watch.Site))
	}

	switch {
	case err != nil:
		run.Outcome = outcome.Failed(err)
	case len(report.Problems) > 0:
		run.Outcome = breachOf(report.Problems)
	case t.Release != "" && !report.EnvelopeHas(mentionOf(t.Release)):
		run.Outcome = outcome.Failed(errUnnamed(t.Release, "the page's envelope", ""))
	case word == contract.Unreproduced && watch.Tab.Journal().Events().Blind:
		run.Outcome = outcome.UnconfirmedFix{Doubt: errBlind}
	default:
		snapshot := contract.NewSnapshot(word, 0, cmp.Or(t.ImageTag, watch.URL))
		if word == contract.Unreproduced {
			snapshot.ExitCode = 1
		}
		if !t.Page.AwaitFixCandidate { // what the page says is of its own run
			snapshot.Stdout = run.Output()
		}
		run.Outcome = outcome.Verdict{Snapshot: snapshot}
	}
	return run
}

func breachOf(problems []page.Problem) outcome.Breach {
	var lines []string
	for _, p := range problems {
		lines = append(lines, p.Message+" ["+p.Code+"]")
	}
	failure := finding.Failure{
		Cause: lines[0], Cure: "mend the page, so that it keeps Contract v1", Evidence: lines[1:],
	}
	return outcome.Breach{Failure: finding.FailureOf(failure)}
}

func takeScreenshot(ctx context.Context, tab browser.Tab, run *outcome.Run) {
	most := screenshotTime
	if _, hasFailed := run.Outcome.(outcome.NoVerdict); hasFailed {
		most = stuckScreenshotTime
	}
	ctx, cancel := context.WithTimeoutCause(ctx, most, fmt.Errorf("the page did not draw within %v", most))
	defer cancel()
	picture, err := tab.Screenshot(ctx)
	if err != nil {
		run.Warnings = append(run.Warnings, "no screenshot: "+err.Error())
		return
	}
	run.Screenshot = picture
}
