package browser

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// maxErrors bounds the console errors that are kept. The first ones explain the rest.
const maxErrors = 20

// A Journal is where a driver notes what happens in one tab. It is safe for concurrent use.
type Journal struct {
	lost   context.Context // ends, with the cause, once the tab can show no page
	lose   context.CancelCauseFunc
	signal chan struct{} // holds one that nobody has waited for yet

	mu            sync.Mutex
	consoleErrors []string
	traffic       Traffic
	open          map[string]int // where each open request is in the traffic, by the driver's ID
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
	if len(j.consoleErrors) < maxErrors {
		j.consoleErrors = append(j.consoleErrors,
			fmt.Sprintf("%.500s", address.HideSecrets(fmt.Sprintf("%.5000s", text))))
	}
}

// ConsoleErrors returns the page's first errors and uncaught exceptions.
func (j *Journal) ConsoleErrors() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.consoleErrors)
}

// SignalScript is a function for a driver to run in each document before the page's own scripts.
// It logs a signal at the very moment when the page settles, which polling would find too late.
//
//go:embed signal.js
var SignalScript string

// Logged notes a console message that is no error. Only those of [SignalScript] matter.
func (j *Journal) Logged(text string, at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	mark := Mark{At: at, Requests: len(j.traffic.Requests)}
	switch text {
	case "verdict: the page has a fix candidate":
		j.traffic.Candidate = mark
	case "verdict: the page has settled":
		j.traffic.Verdict = mark
		select {
		case j.signal <- struct{}{}:
		default:
		}
	}
}

// AwaitSignal returns once the page has published a verdict since the last call, or else after the given time.
func (j *Journal) AwaitSignal(most time.Duration) {
	select {
	case <-j.signal:
	case <-time.After(most):
	}
}
