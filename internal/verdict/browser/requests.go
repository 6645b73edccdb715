package browser

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// A Kind says what a request is for.
type Kind int

// The kinds of request.
const (
	Decoration Kind = iota // an icon, image, font, style sheet or the like, which no verdict depends on
	Data                   // a fetch or an XHR
	Script                 // a script that the page may be able to do without, such as another site's counter
	Code                   // a module, a worker, a script of the page's own site, or WebAssembly
)

// A Request is one that a page, or one of its frames or workers, has made.
type Request struct {
	URL   string
	Kind  Kind
	At    time.Time
	Owner string // the frame or worker that has made it, as the driver knows it
	// Relayed says that a service worker has made it, perhaps in place of one of the page's.
	Relayed bool

	late bool // it began after the page had settled
}

// A Failure is a request that failed, and did not succeed later.
type Failure struct {
	URL    string `json:"url"`     // without credentials or query
	Reason string `json:"failure"` // a status or a network error

	Kind Kind `json:"-"`
	// BeganLate and FailedLate say that the page had settled by then, so that its verdict cannot have come from it.
	BeganLate  bool `json:"-"`
	FailedLate bool `json:"-"`

	status int // 0 for a network error
}

// IsNotFound reports whether the server has no such file.
func (f Failure) IsNotFound() bool { return f.status == http.StatusNotFound }

func (f Failure) String() string { return f.URL + " (" + f.Reason + ")" }

// Traffic is what a tab has asked of the network so far.
type Traffic struct {
	// Blind says that the browser does not show requests, or not all of this page's.
	Blind    bool
	InFlight int
	// Undecided has the kinds of the requests that began before the page settled, and have no answer yet.
	Undecided []Kind
	Failures  []Failure // in their order
}

// maxFailures bounds those that are kept of each kind.
const maxFailures = 1000

// A worker's events reach us by another way than the page's, and so may be overtaken
// by its signal. An event that follows the signal is therefore late only if its own
// time says so, within these margins.
const (
	startMargin   = -time.Millisecond
	failureMargin = 50 * time.Millisecond
)

// requests follows those of one tab.
type requests struct {
	open        map[string]*openRequest // by the driver's ID
	failures    []failure
	decorations map[string]bool // by URL
	settledAt   time.Time       // zero until the page has settled
	blind       bool
}

type openRequest struct {
	Request
	status int // 0 until it is answered
}

type failure struct {
	Failure
	request Request
}

func newRequests() requests {
	return requests{open: map[string]*openRequest{}, decorations: map[string]bool{}}
}

// settle makes all that has happened so far precede the verdict.
func (r *requests) settle(at time.Time) {
	r.settledAt = at
	for _, request := range r.open {
		request.late = false
	}
	for i := range r.failures {
		r.failures[i].BeganLate, r.failures[i].FailedLate = false, false
	}
}

func (r *requests) isAfterSettling(at time.Time, margin time.Duration) bool {
	return !r.settledAt.IsZero() && at.After(r.settledAt.Add(margin))
}

// Request notes that a request has begun. A redirect, which has the same ID, changes nothing.
func (j *Journal) Request(id string, r Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.requests.open[id] != nil {
		return
	}
	name := address.Public(r.URL)
	switch {
	case IsIcon(name) || path.Ext(name) == ".map":
		r.Kind = Decoration
	case r.Kind == Decoration:
		j.requests.decorations[r.URL] = true
	case path.Ext(name) == ".wasm":
		r.Kind = Code
	}
	r.late = j.requests.isAfterSettling(r.At, startMargin)
	j.requests.open[id] = &openRequest{Request: r}
}

// Response notes the head of an answer.
func (j *Journal) Response(id string, status int, mimeType string, at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.requests.open[id]
	if r == nil {
		return
	}
	r.status = status
	switch {
	case status >= http.StatusBadRequest:
		j.requests.fail(r, fmt.Sprint("status ", status), at)
	case r.Kind >= Script && strings.HasPrefix(mimeType, "text/html"): // as from a site that answers every path with its front page
		j.requests.fail(r, "it is served as HTML", at)
	default:
		j.requests.failures = slices.DeleteFunc(j.requests.failures, func(f failure) bool {
			return f.request.URL == r.URL && (!r.late || f.FailedLate) // a success after the verdict does not mend it
		})
	}
}

// Failed notes that a request has ended in a network error.
func (j *Journal) Failed(id, reason string, at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if r := j.requests.open[id]; r != nil {
		j.requests.fail(r, reason, at)
	}
	delete(j.requests.open, id)
}

func (r *requests) fail(request *openRequest, reason string, at time.Time) {
	isKnown := func(f failure) bool {
		return f.request.URL == request.URL && f.Kind >= request.Kind && !f.request.Relayed
	}
	if slices.ContainsFunc(r.failures, isKnown) || r.count(request.Kind) >= maxFailures {
		return
	}
	r.failures = append(r.failures, failure{request: request.Request, Failure: Failure{
		URL: address.Public(request.URL), Reason: reason, status: request.status, Kind: request.Kind,
		BeganLate: request.late, FailedLate: request.late || r.isAfterSettling(at, failureMargin),
	}})
}

func (r *requests) count(kind Kind) (n int) {
	for _, f := range r.failures {
		if f.Kind == kind {
			n++
		}
	}
	return n
}

// Finished notes that a request has ended well, or that the page has cancelled it.
func (j *Journal) Finished(id string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.requests.open, id)
}

// Forget drops the open requests of each frame or worker that is gone.
func (j *Journal) Forget(isGone func(owner string) bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	maps.DeleteFunc(j.requests.open, func(_ string, r *openRequest) bool { return isGone(r.Owner) })
}

// NewDocument notes that the page has been replaced, and so has not settled.
// Its failures stay: they may be why it went on to another.
func (j *Journal) NewDocument() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.requests.settle(time.Time{})
}

// SetBlind notes that some requests go unseen.
func (j *Journal) SetBlind() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.requests.blind = true
}

// Traffic returns what the tab has asked of the network so far.
func (j *Journal) Traffic() Traffic {
	j.mu.Lock()
	defer j.mu.Unlock()
	t := Traffic{Blind: j.requests.blind, InFlight: len(j.requests.open)}
	for _, r := range j.requests.open {
		if !r.late && r.status == 0 {
			t.Undecided = append(t.Undecided, r.Kind)
		}
	}
	for _, f := range j.requests.failures {
		if f.request.Relayed && j.requests.decorations[f.request.URL] {
			f.Kind = Decoration
		}
		t.Failures = append(t.Failures, f.Failure)
	}
	return t
}

// IsIcon reports whether link is what browsers ask for by themselves.
func IsIcon(link string) bool { return strings.HasSuffix(link, "/favicon.ico") }

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && first.Scheme == second.Scheme && first.Host == second.Host
}
