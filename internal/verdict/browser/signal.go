package browser

import (
	_ "embed"
	"strings"
	"time"
)

// SignalScript is a function for a driver to run in each document before the page's own scripts. It logs a
// signal at the very moment when the page settles, which polling would find too late, and one for each error
// that the browser would not tell of. Its argument is true if the driver itself hears of what is uncaught.
//
//go:embed signal.js
var SignalScript string

// SignalPrefix starts each message that [SignalScript] logs.
const SignalPrefix = "vivarium-signal: "

// Logged notes a console message that is no error. Only those of [SignalScript] matter.
func (j *Journal) Logged(text string, at time.Time) {
	signal, isSignal := strings.CutPrefix(text, SignalPrefix)
	if !isSignal {
		return
	}
	verb, rest, _ := strings.Cut(signal, " ")
	switch verb {
	case "settled", "candidate":
		j.setMark(verb, at)
	case "flushed":
		j.flushMark(rest)
	case "threw":
		j.PageError(PageError{Text: rest, At: at})
	case "rejected":
		id, reason, _ := strings.Cut(rest, " ")
		j.PageError(PageError{ID: id, Text: reason, At: at, IsRejection: true})
	case "handled":
		j.Withdraw(rest)
	case "refused":
		j.PageError(PageError{Text: "the script " + rest + " was not run", URL: rest, At: at})
	}
}

// markOf returns the mark that a signal is about. The journal is locked.
func (j *Journal) markOf(moment string) *Mark {
	if moment == "candidate" {
		return &j.events.Candidate
	}
	return &j.events.Verdict
}

func (j *Journal) setMark(moment string, at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	*j.markOf(moment) = Mark{At: at, requests: len(j.events.Requests), errors: len(j.events.Errors)}
	select {
	case j.signal <- struct{}{}:
	default: // one is waiting already
	}
}

func (j *Journal) flushMark(moment string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	mark := j.markOf(moment)
	mark.isFlushed = true
	mark.rejections = len(j.events.Errors)
}

// AwaitSignal returns once the page has published something since the last call, or else after the given time.
func (j *Journal) AwaitSignal(most time.Duration) {
	select {
	case <-j.signal:
	case <-time.After(most):
	}
}
