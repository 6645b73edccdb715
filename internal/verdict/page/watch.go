// Package page reads the verdict that a reproduction page publishes, and holds
// the page to Contract v1.
package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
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
	// moment is what the requests that are open at the verdict get to end.
	moment = time.Second
	poll   = 50 * time.Millisecond
)

var (
	errGaveUp    = errors.New(`the page shows "unreproduced" with no envelope, so it did not run`)
	errPending   = errors.New("the page is still pending")
	errUnsettled = errors.New("the page took its verdict back")
	errNoReply   = errors.New("the page does not answer, as in an endless loop")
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
	Tab         browser.Tab
	URL         string
	Site        Site
	Identity    Identity
	AllowFailed []string // patterns for the URLs that may fail, and the errors that the page may report
	// IsThorough waits for the pane of a fix. It also gives even an image a moment to be answered,
	// for a caller whose server notes what is missing.
	IsThorough bool
	// The page must settle by the deadline, but its grace may run a little past it.
	Deadline   time.Time
	ErrTimeout finding.Failure
}

// Run opens the page, and returns the first reading that conforms, or else the last of the grace.
//
// An error means that there is no verdict. The report then has just what the page said, and its failed requests.
func (w Watch) Run(ctx context.Context) (Report, error) {
	opened := time.Now()
	report, err := w.watch(ctx)
	saysFixed := err == nil && report.Conforms && *report.Verdict == contract.Unreproduced
	if saysFixed {
		w.awaitEvidence(ctx, report, atVerdict)
	}
	if w.IsThorough {
		isUnanswered := func(r browser.Request) bool { return r.State == browser.Open && r.Status == 0 }
		wait(ctx, func() bool { return slices.ContainsFunc(w.evidence(report, atVerdict).requests, isUnanswered) })
	}
	e := w.evidence(report, atVerdict)
	e.reported = report.errors
	report.FailedRequests = e.failures(browser.Failed)
	report.Timeline.Opened = opened
	for _, r := range e.requests {
		report.Timeline.Asked = append(report.Timeline.Asked, address.Public(r.URL))
	}
	if saysFixed {
		report.FailedRequests = e.failures(browser.Failed, browser.Cancelled, browser.Open)
		err = e.checkFix()
	} else if err != nil && ctx.Err() == nil {
		err = e.blameRequests(err, report.FailedRequests)
	}
	if err != nil {
		report.Verdict = nil
		report.Conforms = false
	}
	if w.IsThorough && report.Conforms {
		report.Problems = w.awaitFixPane(ctx)
	}
	return report, err
}

// A markOf picks the moment at which a page has given the verdict that is being judged.
type markOf func(browser.Events) browser.Mark

func atVerdict(e browser.Events) browser.Mark   { return e.Verdict }
func atCandidate(e browser.Events) browser.Mark { return e.Candidate }

// evidence returns what the browser has seen before a mark. The caller adds what the envelope reports.
func (w Watch) evidence(report Report, mark markOf) evidence {
	events := w.Tab.Journal().Events()
	return evidence{
		errors: events.ErrorsBefore(mark(events)), requests: events.RequestsBefore(mark(events)),
		preloads: report.preloads, allowed: w.AllowFailed, site: w.Site,
	}
}

// awaitEvidence gives a moment to what would count against a fix: open requests, and rejections that are reported late.
func (w Watch) awaitEvidence(ctx context.Context, report Report, mark markOf) {
	wait(ctx, func() bool {
		events := w.Tab.Journal().Events()
		return events.MayGetErrorsBefore(mark(events)) || w.evidence(report, mark).failures(browser.Open) != nil
	})
}

// wait returns once isBusy is false, or after a moment.
func wait(ctx context.Context, isBusy func() bool) {
	end := time.Now().Add(moment)
	for isBusy() && time.Now().Before(end) && ctx.Err() == nil {
		time.Sleep(poll / 8)
	}
}

func (w Watch) isLoading() bool {
	isOpen := func(r browser.Request) bool { return r.State == browser.Open }
	return slices.ContainsFunc(w.Tab.Journal().Events().Requests, isOpen)
}

// lacksCode reports whether the page cannot have what it runs: that has failed to load or to parse,
// and nothing more is on its way.
func (w Watch) lacksCode() bool {
	events := w.Tab.Journal().Events()
	e := evidence{requests: events.Requests, allowed: w.AllowFailed}
	isCode := func(f Failure) bool { return f.kind == browser.Code }
	isUnparsed := func(thrown browser.PageError) bool {
		return strings.HasPrefix(thrown.Text, "Uncaught SyntaxError") && !IsAllowed(thrown.Text, w.AllowFailed)
	}
	return !w.isLoading() &&
		(slices.ContainsFunc(e.failures(browser.Failed), isCode) || slices.ContainsFunc(events.Errors, isUnparsed))
}

func (w Watch) watch(ctx context.Context) (Report, error) {
	loading, cancel := context.WithDeadlineCause(ctx, w.Deadline, w.timedOut(errNoPage))
	defer cancel()
	if err := w.Tab.Navigate(loading, w.URL); err != nil {
		return Report{}, err
	}

	var last reading
	var graceEnd time.Time  // zero while the page is waiting
	hopefulAt := time.Now() // when the page last seemed to have, or to be getting, what it runs
	for {
		w.Tab.Journal().AwaitSignal(poll)
		r, err := w.read(ctx, false, graceEnd)
		if err != nil {
			return last.said(), err
		}
		now := time.Now()
		if !r.Loaded || !w.lacksCode() {
			hopefulAt = now
		}
		isWaiting := r.phase() == waiting
		hasChanged := r.phase() != last.phase()
		last = r
		if isWaiting {
			graceEnd = time.Time{}
		} else if hasChanged {
			graceEnd = now.Add(min(grace, w.Deadline.Sub(now)+overtime))
		}
		report := r.judge(w.URL, w.Identity)
		switch {
		case report.Conforms || report.BelongsToOtherRecipe():
			return w.conclude(ctx, r)
		case isWaiting && now.Sub(hopefulAt) >= grace:
			return r.said(), errPending
		case now.After(w.Deadline) && (isWaiting || hasChanged):
			return r.said(), w.timedOut(errPending)
		case !isWaiting && !now.Before(graceEnd):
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

// read takes one reading, by the deadline or else by the given time, whichever is later.
func (w Watch) read(ctx context.Context, whole bool, by time.Time) (reading, error) {
	if by.Before(w.Deadline) {
		by = w.Deadline
	}
	ctx, cancel := context.WithDeadlineCause(ctx, by.Add(slack), w.timedOut(errNoReply))
	defer cancel()
	for {
		var r reading
		text, err := w.Tab.Evaluate(ctx, fmt.Sprintf("(%s)(%t)", readScript, whole))
		if err == nil {
			err = json.Unmarshal([]byte(text), &r, jsontext.AllowInvalidUTF8(true))
		}
		switch {
		case ctx.Err() != nil:
			return r, context.Cause(ctx)
		case w.Tab.Journal().Lost() != nil:
			return r, w.Tab.Journal().Lost()
		case err == nil:
			return r, nil
		case time.Now().After(w.Deadline):
			return r, w.timedOut(err)
		}
		time.Sleep(poll) // the page is being replaced, as by a redirect or a reload
	}
}

func (w Watch) timedOut(cause error) error {
	return finding.Prefixed(cause.Error()+", and ", w.ErrTimeout)
}
