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

	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

const (
	// grace is what a settled page gets to meet every clause, since real ones set
	// the envelope after the verdict, and what a loaded one gets to show #verdict.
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
	errGaveUp  = errors.New(`the page shows "unreproduced" with no envelope, which means that its runtime or snapshot did not load`)
	errPending = errors.New("the page is still pending")
	errNoReply = errors.New("the page does not answer; it may be in an endless loop")
	errNoPage  = errors.New("the page has not begun to load")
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

// Watch opens url, and returns the first reading that conforms, or else the last
// of the grace. A page must settle by the deadline, but its grace may run a little past it.
//
// An error means that there is no verdict. The report then has just the Message.
func Watch(ctx context.Context, tab *browser.Tab, url string, deadline time.Time, errTimeout error) (Report, error) {
	envelope := schema.Builtin(schema.Envelope)
	timedOut := func(cause error) error { return fmt.Errorf("%w: %w", errTimeout, cause) }
	loading, cancel := context.WithDeadlineCause(ctx, deadline, timedOut(errNoPage))
	defer cancel()
	if err := tab.Navigate(loading, url); err != nil {
		return Report{}, err
	}

	var last reading
	var graceEnd time.Time // zero while waiting
	for ; ; time.Sleep(poll) {
		limited, cancel := context.WithDeadlineCause(ctx, deadline.Add(max(graceEnd.Sub(deadline), 0)+slack), timedOut(errNoReply))
		r, err := browser.Evaluate[reading](limited, tab, readScript)
		fatal := cmp.Or(context.Cause(limited), tab.Lost())
		cancel()
		now := time.Now()
		switch {
		case fatal != nil:
			return Report{Message: last.Message}, fatal
		case err != nil && now.Before(deadline):
			continue // the page is being replaced, as by a redirect or a reload
		case err != nil:
			return Report{Message: last.Message}, timedOut(err)
		}

		changed := r.phase() != last.phase()
		idle := r.phase() == waiting
		if last = r; idle {
			graceEnd = time.Time{}
		} else if changed {
			graceEnd = now.Add(min(grace, deadline.Sub(now)+overtime))
		}
		switch report := r.judge(url, envelope); {
		case report.Conforms:
			return report, nil
		case now.After(deadline) && (idle || changed):
			return Report{Message: r.Message}, timedOut(errPending)
		case idle || now.Before(graceEnd):
		case r.gaveUp():
			return Report{Message: r.Message}, errGaveUp
		default:
			return report, nil
		}
	}
}
