package page

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// evidence is all that says whether a page's run was sound, and so whether its "unreproduced" is a fix.
type evidence struct {
	errors   []pageError       // that its envelope reports
	requests []browser.Request // that began before the verdict
	preloads []string          // the URLs of its preload links
	allowed  []string          // patterns for the URLs and the errors that do not count
}

// A pageError is a text in the envelope, under a key that is for errors.
type pageError struct{ key, text string }

// A Failure is a request that has not succeeded.
type Failure struct {
	URL    string `json:"url"` // without credentials or query
	Reason string `json:"failure"`
	kind   browser.Kind
	status int
}

// IsNotFound reports whether the server has no such file.
func (f Failure) IsNotFound() bool { return f.status == http.StatusNotFound }

// checkFix returns nil if the page has reported no error, and each of its requests has succeeded.
func (e evidence) checkFix() error {
	failures := e.failures(browser.Failed, browser.Cancelled, browser.Open)
	err := e.firstError()
	if err == nil && len(failures) > 0 {
		err = errors.New(`the page says "unreproduced"`)
	}
	return withDownloads(err, failures)
}

func (e evidence) firstError() error {
	for _, reported := range e.errors {
		if reported.text != "" && !IsAllowed(reported.text, e.allowed) {
			text := address.HideSecrets(reported.text)
			return finding.FailureOf(finding.Failure{
				Cause: "the page reports in " + reported.key + ": " + strings.TrimSpace(text),
				Cure:  "mend the page, or pass --allow-failed if it expects that",
			})
		}
	}
	return nil
}

// failures returns the requests that can have changed the run, and are in one of the states. Each URL comes once.
func (e evidence) failures(states ...browser.State) (failures []Failure) {
	// A service worker asks again for what the page has asked it for.
	isDecoration, lastSuccess, lastRelayedSuccess := map[string]bool{}, map[string]int{}, map[string]int{}
	for i, r := range e.requests {
		switch {
		case r.Kind == browser.Decoration:
			isDecoration[r.URL] = true
		case r.State == browser.Succeeded && r.Relayed:
			lastRelayedSuccess[r.URL] = i + 1
		case r.State == browser.Succeeded:
			lastSuccess[r.URL] = i + 1
		}
	}
	wasAsked, isNamed := map[string]bool{}, map[string]bool{}
	for i, r := range e.requests {
		isPreload := slices.Contains(e.preloads, r.URL) && (r.Relayed || !wasAsked[r.URL])
		wasAsked[r.URL] = true
		url := address.Public(r.URL)
		switch {
		case !slices.Contains(states, r.State), isNamed[url]:
		case r.Kind == browser.Decoration, r.Relayed && isDecoration[r.URL]:
		case r.State == browser.Open && isPreload:
		case lastSuccess[r.URL] > i, r.Relayed && (lastRelayedSuccess[r.URL] > i || lastSuccess[r.URL] > 0):
		case IsAllowed(url, e.allowed):
		default:
			isNamed[url] = true
			failures = append(failures, Failure{URL: url, Reason: reasonOf(r), kind: r.Kind, status: r.Status})
		}
	}
	return failures
}

func reasonOf(r browser.Request) string {
	switch r.State {
	case browser.Open:
		return "still open"
	case browser.Cancelled:
		return "cancelled"
	}
	return r.Reason
}

// IsAllowed reports whether a pattern fits the whole text, or its end from a slash on. A * fits any text.
func IsAllowed(text string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		expression := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(pattern, "/")), `\*`, ".*")
		fits, _ := regexp.MatchString("(?s)(^|/)"+expression+"$", text) // only bytes that are no text are refused
		return fits
	})
}

// withDownloads returns why there is no verdict. A failed request, if there is one, is likelier than what came of it.
func withDownloads(cause error, failures []Failure) error {
	if len(failures) == 0 {
		return cause
	}
	effect := finding.FailureOf(cause)
	for _, f := range failures[1:min(len(failures), maxNamed)] {
		effect.Evidence = append(effect.Evidence, f.String())
	}
	return finding.Failure{
		Cause: failures[0].String(),
		Cure: "try again once it is there; if the page expects that failure, add it under [allow_failed] in " +
			"genindex.toml",
		Evidence: append([]string{effect.Cause}, effect.Evidence...),
	}
}

// maxNamed bounds the failed requests that the evidence names.
const maxNamed = 5

func (f Failure) String() string { return f.URL + " (" + f.Reason + ") did not load" }
