package runner

import (
	"context"
	"fmt"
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

func (r *Runner) runPage(ctx context.Context, t Target, o *Outcome) error {
	deadline := time.Now().Add(r.config.Timeout)
	r.config.Progress(fmt.Sprintf("waiting for %s to settle, for at most %v", t.URL, r.config.Timeout))
	tab, err := r.openTab(ctx, deadline)
	if err != nil {
		return err
	}
	defer tab.Close()

	report, err := page.Watch{Tab: tab, URL: t.URL, Identity: t.Identity, Deadline: deadline, ErrTimeout: r.errTimeout()}.Run(ctx)
	o.Report, o.Console, o.Missing = &report, tab.ConsoleErrors(), tab.Traffic().Missing
	if report.Conforms {
		o.Verdict = *report.Verdict
	}
	if wanted := t.Screenshot != nil && t.Screenshot(o.Verdict); wanted && err == nil {
		o.takeScreenshot(ctx, tab, screenshotTime)
	} else if wanted {
		o.takeScreenshot(ctx, tab, stuckScreenshotTime)
	}
	if err != nil {
		return err
	}
	o.Document, err = document.Marshal(report)
	return err
}

func (r *Runner) openTab(ctx context.Context, deadline time.Time) (*browser.Tab, error) {
	ctx, cancel := context.WithDeadlineCause(ctx, deadline, r.errTimeout())
	defer cancel()
	b, err := r.browser.get(ctx, (*browser.Browser).Alive, func() (*browser.Browser, error) {
		r.Close() // one that a page has brought down
		return browser.Start(ctx, r.config.Browser)
	})
	if err != nil {
		return nil, err
	}
	return b.NewTab(ctx)
}

func (o *Outcome) takeScreenshot(ctx context.Context, tab *browser.Tab, most time.Duration) {
	ctx, cancel := context.WithTimeoutCause(ctx, most, fmt.Errorf("the page did not draw within %v", most))
	defer cancel()
	var err error
	o.Screenshot, err = tab.Screenshot(ctx)
	if err != nil {
		o.Screenshot, o.Warnings = nil, append(o.Warnings, "no screenshot: "+err.Error())
	}
}
