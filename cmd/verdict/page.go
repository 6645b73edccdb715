package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/browser"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/page"
)

// The time for a screenshot. A page that gave no verdict may well be stuck.
const (
	screenshotTime      = 15 * time.Second
	stuckScreenshotTime = time.Second
)

func newPageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "page URL",
		Short: "Read the verdict of a reproduction page in a browser",
		Long: `Open a page in headless Chromium or Chrome, wait until it has settled, and write
a report of its verdict and of any clause of Contract v1 that it breaks.`,
	}
	j := newJob(cmd, "reproduced")
	j.declareBrowserFlags()
	out := cmd.Flags().String("out", "", "write the report to `FILE` (default: standard output)")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !address.IsWeb(args[0]) && !strings.HasPrefix(args[0], "file://") {
			return errors.New("page takes one URL that starts with https://, http:// or file://")
		}
		return j.readPage(args[0], *out, j.expectation(""))
	}
	return cmd
}

// readPage judges the page at url, and writes the report to the file at path.
func (j *job) readPage(url, path string, want contract.Verdict) error {
	out, outErr := j.sink(path)
	picture, pictureErr := j.sink(j.screenshot)
	program, browserErr := browser.Find(j.browser)
	if err := cmp.Or(outErr, pictureErr, browserErr); err != nil {
		return err
	}
	j.say("waiting for %s to settle, for at most %v", url, j.timeout)
	report, err := j.visit(program, url, picture)
	if err = cmp.Or(context.Cause(j.cmd.Context()), err); err != nil {
		return noVerdict(err)
	}
	data, err := document.Marshal(report)
	if err == nil {
		err = out(data)
	}
	if err != nil {
		return err
	}
	if report.Conforms {
		return j.conclude(*report.Verdict, want, "")
	}
	for _, p := range report.Problems {
		j.say("%s [%s]", p.Message, p.Code)
	}
	j.say("the page breaks Contract v1, so it has no verdict")
	return cli.ErrFailed
}

// visit is the life of the browser.
func (j *job) visit(program, url string, picture sink) (page.Report, error) {
	ctx, deadline := j.cmd.Context(), time.Now().Add(j.timeout)
	starting, cancel := context.WithDeadlineCause(ctx, deadline, j.errTimeout())
	defer cancel()
	tab, err := browser.Start(starting, program)
	if err != nil {
		return page.Report{}, err
	}
	defer tab.Close()

	report, err := page.Watch(ctx, tab, url, deadline, j.errTimeout())
	if !report.Conforms || *report.Verdict != contract.Reproduced {
		if report.Message != "" {
			j.say("#verdict says: %.1000s", report.Message)
		}
		for _, message := range tab.ConsoleErrors() {
			j.say("console error: %s", message)
		}
	}
	if j.screenshot != "" {
		limit := screenshotTime
		if err != nil {
			limit = stuckScreenshotTime
		}
		if err := takeScreenshot(ctx, tab, limit, picture); err != nil {
			j.say("warning: no screenshot: %v", err)
		}
	}
	return report, err
}

func takeScreenshot(ctx context.Context, tab *browser.Tab, limit time.Duration, picture sink) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the page did not draw within %v", limit))
	defer cancel()
	png, err := tab.Screenshot(ctx)
	if err != nil {
		return err
	}
	return picture(png)
}
