// Package page reads the verdict that a reproduction page publishes, and holds
// the page to Contract v1.
package page

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

const (
	// grace is what a settled page gets to meet every clause, since real ones set
	// the envelope after the verdict, and what a loaded one gets to show #verdict
	// or to do without a script that has failed.
	grace = 5 * time.Second
	// overtime is how far a grace may run past the deadline.
	overtime = 2500 * time.Millisecond
	// slack lets a reading that starts on time come back.
	slack = 500 * time.Millisecond
	poll  = 50 * time.Millisecond
)

//go:embed read.js
var readScript string

var (
	errGaveUp    = errors.New(`the page shows "unreproduced" with no envelope, which means that its runtime or snapshot did not load`)
	errPending   = errors.New("the page is still pending")
	errUnsettled = errors.New("the page took its verdict back")
	errNoReply   = errors.New("the page does not answer; it may be in an endless loop")
	errNoPage    = errors.New("the page has not begun to load")
)

// A phase is how far a page has come. Every phase but waiting lasts for the grace at most.
type phase int

const (
	waiting phase = iota
	settled
	elementless
)

func (r reading) phase() phase {
	switch {
	case r.Settled:
		return settled
	case r.Loaded && !r.HasElement:
		return elementless
	}
	return waiting
}

// A Watch is the wait for one page's verdict.
type Watch struct {
	Tab      *browser.Tab
	URL      string
	Identity Identity
	// The page must settle by the deadline, but its grace may run a little past it.
	Deadline   time.Time
	ErrTimeout error
}

// Run opens the page, and returns the first reading that conforms, or else the last of the grace.
//
// An error means that there is no verdict. The report then has just what the page said.
func (w Watch) Run(ctx context.Context) (Report, error) {
	loading, cancel := context.WithDeadlineCause(ctx, w.Deadline, w.timedOut(errNoPage))
	defer cancel()
	if err := w.Tab.Navigate(loading, w.URL); err != nil {
		return Report{}, err
	}

	var last reading
	var graceEnd, loadedAt time.Time // zero while waiting, and while loading
	for pause := poll / 8; ; pause = min(2*pause, poll) {
		time.Sleep(pause)
		r, err := w.read(ctx, false, graceEnd)
		if err != nil {
			return last.said(), err
		}
		now := time.Now()
		if !r.Loaded || !last.Loaded {
			loadedAt = now
		}
		changed, idle := r.phase() != last.phase(), r.phase() == waiting
		last = r
		if idle {
			graceEnd = time.Time{}
		} else if changed {
			graceEnd = now.Add(min(grace, w.Deadline.Sub(now)+overtime))
		}
		report, traffic := r.judge(w.URL, w.Identity), w.Tab.Traffic()
		switch {
		case report.Conforms || report.BelongsToOtherRecipe():
			return w.conclude(ctx, r)
		case idle && traffic.FailedScript != "" && traffic.InFlight == 0 && now.Sub(loadedAt) >= grace:
			return r.said(), fmt.Errorf("%w, and its script %s did not load", errPending, traffic.FailedScript)
		case now.After(w.Deadline) && (idle || changed):
			return r.said(), w.timedOut(errPending)
		case !idle && !now.Before(graceEnd):
			return w.conclude(ctx, r)
		}
	}
}

// conclude judges the page for good. Only now is the whole envelope fetched, which may be large.
func (w Watch) conclude(ctx context.Context, last reading) (Report, error) {
	r, err := w.read(ctx, true, time.Now().Add(grace))
	switch {
	case err != nil:
		return last.said(), err
	case r.phase() == waiting:
		return last.said(), errUnsettled
	case r.gaveUp():
		return r.said(), errGaveUp
	}
	return r.judge(w.URL, w.Identity), nil
}

// read takes one reading, by the deadline or else by the given time.
func (w Watch) read(ctx context.Context, whole bool, by time.Time) (reading, error) {
	ctx, cancel := context.WithDeadlineCause(ctx, w.Deadline.Add(max(by.Sub(w.Deadline), 0)+slack), w.timedOut(errNoReply))
	defer cancel()
	for ; ; time.Sleep(poll) {
		r, err := browser.Evaluate[reading](ctx, w.Tab, fmt.Sprintf("(%s)(%t)", readScript, whole))
		fatal := cmp.Or(context.Cause(ctx), w.Tab.Lost())
		switch {
		case fatal != nil || err == nil:
			return r, fatal
		case time.Now().After(w.Deadline):
			return r, w.timedOut(err)
		}
		// The page is being replaced, as by a redirect or a reload.
	}
}

func (w Watch) timedOut(cause error) error { return fmt.Errorf("%w: %w", w.ErrTimeout, cause) }
