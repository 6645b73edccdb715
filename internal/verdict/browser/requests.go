package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

// A Kind says what a request is for.
type Kind int

// The kinds of request.
const (
	Data       Kind = iota // a fetch, a frame, or whatever else the page may read
	Script                 // a script that the page may be able to do without, such as another site's counter
	Code                   // a module, a worker, a script of the page's own site, or WebAssembly
	Decoration             // an icon, image, font, style sheet or the like, which no verdict depends on
)

// A State says how a request has fared.
type State int

// The states of a request. Only the first can change.
const (
	Open State = iota
	Succeeded
	Failed
	Cancelled
	Dropped // ended by a reload, or a service worker that the browser has refused
)

// A Request is one that a page, or one of its frames or workers, has made.
type Request struct {
	URL    string
	Method string
	Kind   Kind
	At     time.Time
	// Relayed says that a service worker has made it, perhaps in place of one of the page's.
	Relayed bool

	State  State
	Status int    // 0 until it is answered
	Reason string // why it has failed

	endedWhileLeaving bool
}

// RequestsBefore returns those that began before a mark.
func (e Events) RequestsBefore(m Mark) (requests []Request) {
	for i, r := range e.Requests {
		if m.follows(i < m.requests, r.At) {
			requests = append(requests, r)
		}
	}
	return requests
}

// maxRequests bounds those that are followed in one tab.
const maxRequests = 50_000

// Request notes that a request has begun. A redirect, which has the same ID, changes nothing.
func (j *Journal) Request(id string, r Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, isRedirect := j.open[id]; isRedirect {
		return
	}
	if len(j.events.Requests) == maxRequests {
		j.events.Blind = true
		return
	}
	name, _, _ := strings.Cut(r.URL, "?")
	if IsIcon(name) || path.Ext(name) == ".map" {
		r.Kind = Decoration
	} else if path.Ext(name) == ".wasm" {
		r.Kind = Code
	}
	j.open[id] = len(j.events.Requests)
	j.events.Requests = append(j.events.Requests, r)
}

// Response notes the head of an answer.
func (j *Journal) Response(id string, status int, mimeType string) {
	j.update(id, func(r *Request) {
		r.Status = status
		switch {
		case status >= http.StatusBadRequest:
			r.end(Failed, fmt.Sprint("status ", status))
		case (r.Kind == Script || r.Kind == Code) && strings.HasPrefix(mimeType, "text/html"):
			// Some sites answer every path with their front page.
			r.end(Failed, "it is served as HTML")
		case r.Method == http.MethodHead || status == http.StatusNoContent || status == http.StatusResetContent:
			r.end(Succeeded, "") // no body follows, for which Chromium calls it cancelled
		}
	})
}

// End notes how a request has ended, unless that is known already.
func (j *Journal) End(id string, state State, reason string) {
	j.update(id, func(r *Request) {
		r.end(state, reason)
		r.endedWhileLeaving = j.isLeaving
	})
}

func (r *Request) end(state State, reason string) {
	r.State = state
	r.Reason = reason
}

func (j *Journal) update(id string, change func(*Request)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if i, ok := j.open[id]; ok {
		change(&j.events.Requests[i])
		if j.events.Requests[i].State != Open {
			delete(j.open, id)
		}
	}
}

// IsIcon reports whether link is what browsers ask for by themselves.
func IsIcon(link string) bool { return strings.HasSuffix(link, "/favicon.ico") }

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b string) bool {
	first, firstErr := url.Parse(a)
	second, secondErr := url.Parse(b)
	return firstErr == nil && secondErr == nil && first.Scheme == second.Scheme && first.Host == second.Host
}
