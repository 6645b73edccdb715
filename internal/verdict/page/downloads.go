package page

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

const (
	// reportTime is what a busy worker gets to tell of a request's failure, once the page has settled.
	reportTime = 250 * time.Millisecond
	// maxNamed bounds the failures that one message names.
	maxNamed = 3
)

// IsAllowed reports whether a pattern fits the whole URL, or its end from a slash on. A * fits any text.
func IsAllowed(url string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		expression := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(pattern, "/")), `\*`, ".*")
		fits, _ := regexp.MatchString("(^|/)"+expression+"$", url) // only bytes that are no text are refused
		return fits
	})
}

// failures returns those that the page's verdict may have come from, each URL once.
func (w Watch) failures() (failures []browser.Failure) {
	for _, f := range w.Tab.Journal().Traffic().Failures {
		isKnown := func(known browser.Failure) bool { return known.URL == f.URL }
		if counts(f.Kind) && !f.FailedLate && !slices.ContainsFunc(failures, isKnown) && !IsAllowed(f.URL, w.AllowFailed) {
			failures = append(failures, f)
		}
	}
	return failures
}

func (w Watch) notFound() (urls []string) {
	for _, f := range w.Tab.Journal().Traffic().Failures {
		if f.IsNotFound() && !f.BeganLate && w.Own != nil && w.Own(f.URL) && !IsAllowed(f.URL, w.AllowFailed) && !slices.Contains(urls, f.URL) {
			urls = append(urls, f.URL)
		}
	}
	return urls
}

func counts(kind browser.Kind) bool { return kind != browser.Decoration }

// awaitReports gives the browser a moment to tell how the requests that are still open have fared.
func (w Watch) awaitReports(ctx context.Context) {
	end := time.Now().Add(reportTime)
	matters := func(kind browser.Kind) bool { return counts(kind) || w.Own != nil }
	for slices.ContainsFunc(w.Tab.Journal().Traffic().Undecided, matters) && time.Now().Before(end) && ctx.Err() == nil {
		time.Sleep(poll / 8)
	}
}

// lacksCode reports whether the page cannot have what it runs: that has failed, and nothing more is on its way.
func (w Watch) lacksCode() bool {
	return w.Tab.Journal().Traffic().InFlight == 0 && slices.ContainsFunc(w.failures(), func(f browser.Failure) bool { return f.Kind == browser.Code })
}

// withDownloads adds to the cause of no verdict the failures that may explain it.
func withDownloads(cause error, failures []browser.Failure) error {
	if len(failures) == 0 {
		return cause
	}
	return fmt.Errorf("%w, and %s did not load; if the page expects that, let it pass with --allow-failed, or under [allow_failed] in genindex.toml",
		cause, Name(failures))
}

// Name lists failed requests for a message.
func Name(failures []browser.Failure) string {
	var names []string
	for _, f := range failures[:min(len(failures), maxNamed)] {
		names = append(names, f.String())
	}
	if more := len(failures) - maxNamed; more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	return finding.Join(names, "and")
}
