package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
)

// The time for a screenshot. A page that gave no verdict may well be stuck.
const (
	screenshotTime      = 15 * time.Second
	stuckScreenshotTime = time.Second
)

// runPage opens the page in a browser that others may share. If that stops answering, there is no
// telling which page has stopped it. So each is tried again in a browser of its own.
func (r *Runner) runPage(ctx context.Context, t Target) Outcome {
	r.config.Progress(fmt.Sprintf("waiting for %s to settle, for at most %v", t.URL, r.config.Timeout))
	// Only Chromium gives the focus to several pages at once.
	slot, giveBack := r.browsers.borrow(r.config.Browser == "firefox" || r.config.Browser == "webkit")
	defer giveBack()
	var o Outcome
	b, err := r.visit(ctx, slot, t, &o)
	if err == nil || b == nil || ctx.Err() != nil || answers(b, lastAnswerTime) {
		return o.unless(err)
	}
	slot.drop(b)
	b.Close()
	o = Outcome{}
	b, err = r.visit(ctx, new(newShared[browser.Browser]()), t, &o)
	if b != nil {
		b.Close()
	}
	return o.unless(err)
}

// visit judges the page in a new tab, and returns the browser if one has started.
func (r *Runner) visit(
	ctx context.Context, in *shared[browser.Browser], t Target, o *Outcome,
) (browser.Browser, error) {
	deadline := time.Now().Add(r.config.Timeout)
	opening, cancel := context.WithDeadlineCause(ctx, deadline, r.config.ErrTimeout())
	defer cancel()
	b, err := in.get(opening, func() (browser.Browser, error) { return r.startBrowser(opening) })
	if err != nil {
		return nil, err
	}
	tab, err := b.NewTab(opening)
	if err != nil {
		return b, err
	}
	defer tab.Close()
	r.browserVersion.Store(new(b.Version()))

	watch := page.Watch{
		Tab: tab, URL: t.URL, Identity: t.Identity, IsThorough: t.IsThorough,
		AllowFailed: slices.Concat(r.config.AllowFailed, t.AllowFailed),
		Deadline:    deadline, ErrTimeout: r.config.ErrTimeout(),
	}
	report, err := watch.Run(ctx)
	if report.Conforms {
		o.Verdict = *report.Verdict
	}
	if report.Conforms && t.AwaitFixCandidate {
		o.Verdict, err = watch.AwaitFixCandidate(ctx)
	}
	o.Report, o.Console = &report, tab.Journal().ConsoleErrors()
	if tab.Journal().Events().Blind {
		o.Doubt = "this browser cannot show all failed requests of the page, so this may be a failed download and " +
			"no fix; run it in Chromium"
	}
	if err == nil && len(report.FailedRequests) > 0 {
		o.Warnings = append(o.Warnings, report.FailedRequests[0].Describe(page.Site{}))
	}
	if wanted := t.Screenshot != nil && t.Screenshot(o.Verdict); wanted && err == nil {
		o.takeScreenshot(ctx, tab, screenshotTime)
	} else if wanted {
		o.takeScreenshot(ctx, tab, stuckScreenshotTime)
	}
	if err == nil {
		o.Document, err = document.Marshal(report)
	}
	return b, err
}

func (o *Outcome) takeScreenshot(ctx context.Context, tab browser.Tab, most time.Duration) {
	ctx, cancel := context.WithTimeoutCause(ctx, most, fmt.Errorf("the page did not draw within %v", most))
	defer cancel()
	var err error
	o.Screenshot, err = tab.Screenshot(ctx)
	if err != nil {
		o.Screenshot, o.Warnings = nil, append(o.Warnings, "no screenshot: "+err.Error())
	}
}
