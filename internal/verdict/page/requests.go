package page

import (
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// This file says which requests count against a fix.

// A Failure is a request that has not succeeded.
type Failure struct {
	URL    string `json:"url"` // without credentials or query
	Reason string `json:"failure"`
	kind   browser.Kind
}

// Describe returns f as a sentence. A URL on our own site is given from its top.
func (f Failure) Describe(site Site) string {
	return strings.TrimPrefix(f.URL, site.URL) + " (" + f.Reason + ") did not load"
}

// failures returns the requests that can have changed the run, and are in one of the states. Each URL comes once.
func (e evidence) failures(states ...browser.State) (failures []Failure) {
	byURL := map[string]*urlHistory{}
	for i, r := range e.requests {
		if byURL[r.URL] == nil {
			byURL[r.URL] = &urlHistory{first: i, lastSuccess: -1, lastRelayedSuccess: -1}
		}
		byURL[r.URL].add(i, r)
	}
	isNamed := map[string]bool{}
	for i, r := range e.requests {
		if !slices.Contains(states, r.State) {
			continue
		}
		history, url := byURL[r.URL], address.Public(r.URL)
		isOpenPreload := r.State == browser.Open && slices.Contains(e.preloads, r.URL) &&
			(r.Relayed || i == history.first)
		isExempt := history.isDecoration(r) || isOpenPreload || history.isMadeUpFor(i, r) || IsAllowed(url, e.allowed)
		if !isExempt && !isNamed[url] {
			isNamed[url] = true
			failures = append(failures, Failure{URL: url, Reason: reasonOf(r), kind: r.Kind})
		}
	}
	return failures
}

// A urlHistory is what has become of all requests for one URL. Its numbers are places in the list of requests.
// A service worker relays a request of the page's by making it again, so one load may show twice.
type urlHistory struct {
	first, lastSuccess, lastRelayedSuccess int
	hasDecoration                          bool
}

func (h *urlHistory) add(i int, r browser.Request) {
	switch {
	case r.Kind == browser.Decoration:
		h.hasDecoration = true
	case r.State == browser.Succeeded && r.Relayed:
		h.lastRelayedSuccess = i
	case r.State == browser.Succeeded:
		h.lastSuccess = i
	}
}

func (h *urlHistory) isDecoration(r browser.Request) bool {
	return r.Kind == browser.Decoration || r.Relayed && h.hasDecoration
}

// isMadeUpFor reports whether the page has got what the request at i did not bring.
func (h *urlHistory) isMadeUpFor(i int, r browser.Request) bool {
	if r.Relayed {
		return h.lastRelayedSuccess > i || h.lastSuccess >= 0
	}
	return h.lastSuccess > i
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
