package page

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// evidence is all that says whether a page's run was sound, and so whether its "unreproduced" is a fix.
type evidence struct {
	reported []reportedError     // in its envelope
	errors   []browser.PageError // that the browser has seen before the verdict
	requests []browser.Request   // that began before the verdict
	preloads []string            // the URLs of its preload links
	allowed  []string            // patterns for the URLs and the errors that do not count
	site     Site
}

// A reportedError is a text in the envelope, under a key that is for errors.
type reportedError struct{ key, text string }

// A Site is a server of our own that a page comes from. The zero value is none.
type Site struct {
	URL string // of its top, which messages leave out
	// WhyMissing, if not nil, says why the server has had no file for a URL, if it knows.
	WhyMissing func(url string) (finding.Failure, bool)
}

const allowCure = "if the page expects that, add it under [allow_failed] in genindex.toml"

// checkFix returns nil if neither the page nor the browser has reported an error, and each request has succeeded.
func (e evidence) checkFix() error {
	failures := e.failures(browser.Failed, browser.Cancelled, browser.Open)
	err := e.firstReportedError()
	if err == nil {
		err = e.firstBrowserError()
	}
	if err == nil && len(failures) > 0 {
		err = errors.New(`the page says "unreproduced"`)
	}
	return e.blameRequests(err, failures)
}

func (e evidence) firstReportedError() error {
	for _, reported := range e.reported {
		if reported.text != "" && !IsAllowed(reported.text, e.allowed) {
			text := strings.TrimSpace(address.HideSecrets(reported.text))
			return finding.Failure{Cause: "the page reports in " + reported.key + ": " + text, Cure: allowCure}
		}
	}
	return nil
}

func (e evidence) firstBrowserError() error {
	for _, pageError := range e.errors {
		if IsAllowed(pageError.Text, e.allowed) || pageError.URL != "" && e.isExcused(pageError.URL) {
			continue
		}
		return finding.Failure{Cause: "the browser reports: " + strings.TrimSpace(pageError.Text), Cure: allowCure}
	}
	return nil
}

// isExcused reports whether it is no error of its own that what is at a URL was not run. That is so if it may
// fail, and if its request has: then the rules for requests decide.
func (e evidence) isExcused(url string) bool {
	hasFailed := func(r browser.Request) bool {
		return r.State != browser.Succeeded && r.State != browser.Open && address.Public(r.URL) == address.Public(url)
	}
	return IsAllowed(address.Public(url), e.allowed) || slices.ContainsFunc(e.requests, hasFailed)
}

// IsAllowed reports whether a pattern fits the whole text, or its end from a slash on. A * fits any text.
func IsAllowed(text string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		expression := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(pattern, "/")), `\*`, ".*")
		fits, _ := regexp.MatchString("(?s)(^|/)"+expression+"$", text) // only bytes that are no text are refused
		return fits
	})
}

// blameRequests returns why there is no verdict. A failed request, if there is one, is likelier than what came of it.
func (e evidence) blameRequests(effect error, failures []Failure) error {
	if len(failures) == 0 {
		return effect
	}
	const mostNamed = 5
	blamed, seen := e.likeliestCause(failures), finding.FailureOf(effect)
	blamed.Evidence = append([]string{seen.Cause}, seen.Evidence...)
	for _, f := range failures[1:min(len(failures), mostNamed)] {
		blamed.Evidence = append(blamed.Evidence, f.Describe(e.site))
	}
	return blamed
}

// likeliestCause is the first file that our own server lacks, or else the first failure.
func (e evidence) likeliestCause(failures []Failure) finding.Failure {
	if e.site.WhyMissing != nil {
		for _, f := range failures {
			if why, isKnown := e.site.WhyMissing(f.URL); isKnown {
				return why
			}
		}
	}
	return finding.Failure{Cause: failures[0].Describe(e.site), Cure: "try again once it is there; " + allowCure}
}
