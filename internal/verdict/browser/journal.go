package browser

import (
	"context"
	_ "embed" // for signal.js
	"fmt"
	"slices"
	"sync"
	"time"
)

// maxConsoleErrors bounds the console errors that are kept. The first ones explain the rest.
const maxConsoleErrors = 20

// A Journal is where a driver notes what happens in one tab. It is safe for concurrent use.
type Journal struct {
	lost   context.Context // ends, with the cause, once the tab can show no page
	lose   context.CancelCauseFunc
	signal chan struct{} // holds one that nobody has waited for yet

	mu            sync.Mutex
	consoleErrors []string
	events        Events
	open          map[string]int // where each open request is in the events, by the driver's ID
	isLeaving     bool
}

// NewJournal returns an empty one. The tab is lost at the latest when the browser's context ends.
func NewJournal(browser context.Context) *Journal {
	j := &Journal{open: map[string]int{}, signal: make(chan struct{}, 1)}
	j.lost, j.lose = context.WithCancelCause(browser)
	return j
}

// Lose notes why the tab can show no page. The first cause stays.
func (j *Journal) Lose(cause error) { j.lose(cause) }

// Lost returns why the tab can show no page, or nil.
func (j *Journal) Lost() error { return context.Cause(j.lost) }

// Bound returns a context that also ends when the tab is lost, with that cause.
func (j *Journal) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(j.lost, func() { cancel(j.Lost()) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// ConsoleError notes an error in the console, or an uncaught exception.
func (j *Journal) ConsoleError(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.consoleErrors) < maxConsoleErrors {
		j.consoleErrors = append(j.consoleErrors, fmt.Sprintf("%.500s", withoutSecrets(text)))
	}
}

// ConsoleErrors returns the page's first errors and uncaught exceptions.
func (j *Journal) ConsoleErrors() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.consoleErrors)
}

// Events is what has happened in a tab so far.
type Events struct {
	// Both lists are in the order in which the browser has told of them.
	Requests []Request
	Errors   []PageError
	// Blind says that there may have been others.
	Blind bool
	// HasOtherThreads says that there is a worker, or a frame in a process of its own.
	HasOtherThreads    bool
	Verdict, Candidate Mark
}

// A Mark is the moment at which a page has published something. The zero value is one that is still to come.
type Mark struct {
	At               time.Time
	requests, errors int // how many were known by then

	isFlushed  bool // the page has since reported all its earlier rejections
	rejections int  // how many errors were known once it had
}

// follows reports whether the mark comes after an event. The events of another thread reach
// us by another way than the page's, and may be overtaken. Then their own time decides.
func (m Mark) follows(wasKnown bool, at time.Time) bool {
	return m.At.IsZero() || wasKnown || at.Before(m.At.Add(-time.Millisecond))
}

// Events returns what has happened so far.
func (j *Journal) Events() Events {
	j.mu.Lock()
	defer j.mu.Unlock()
	events := j.events
	events.Requests = slices.Clone(events.Requests)
	events.Errors = slices.Clone(events.Errors)
	return events
}

// SetBlind notes that some requests may go unseen.
func (j *Journal) SetBlind() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.events.Blind = true
}

// Leaving notes that the page is about to be replaced, as by a reload.
func (j *Journal) Leaving() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.isLeaving = true
}

// NewDocument notes that the page has been replaced, which has ended its requests.
// What went wrong before it began to leave stays: that may be why it went on to another.
func (j *Journal) NewDocument() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i, r := range j.events.Requests {
		if r.State == Open || r.State != Succeeded && r.endedWhileLeaving {
			j.events.Requests[i].State = Dropped
		}
	}
	j.events.Errors = slices.DeleteFunc(j.events.Errors, func(e PageError) bool { return e.cameWhileLeaving })
	clear(j.open)
	j.isLeaving = false
	j.events.Verdict = Mark{}
	j.events.Candidate = Mark{}
}
