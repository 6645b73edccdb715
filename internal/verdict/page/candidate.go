package page

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

var errNoCandidate = errors.New("the page has given no verdict in result.fix_candidate")

// unclear is the claim of a guest that has shown the bug and its correction, or neither.
const unclear contract.Verdict = "unclear"

// candidateIn returns what an envelope claims of its fix candidate, or "".
func candidateIn(envelope *document.File) contract.Verdict {
	candidate := envelope.Root.Find("result", "fix_candidate")
	reproduced, corrected := candidate.Get("reproduced"), candidate.Get("corrected")
	switch {
	case candidate.Get("verdict") != nil:
		return contract.Verdict(candidate.Get("verdict").Text)
	case !reproduced.Is(document.Bool) || !corrected.Is(document.Bool): // a page with guests has these two
		return ""
	case reproduced.Text == corrected.Text:
		return unclear
	case reproduced.Text == "true":
		return contract.Reproduced
	}
	return contract.Unreproduced
}

// AwaitFixCandidate goes on watching a page that has given its own verdict, and
// returns the one that a later envelope gives for the fixed package.
func (w Watch) AwaitFixCandidate(ctx context.Context) (contract.Verdict, error) {
	hopefulAt := time.Now() // when the page last seemed to have, or to be getting, what it needs
	for {
		r, err := w.read(ctx, false, time.Time{})
		if err != nil {
			return "", err
		}
		report := r.judge(w.URL, w.Identity)
		if report.fixCandidate != "" {
			w.awaitEvidence(ctx, report, atCandidate)
		}
		e := w.evidence(report, atCandidate)
		e.reported = report.candidateErrors
		failures := e.failures(browser.Failed)
		if len(failures) == 0 || w.isLoading() {
			hopefulAt = time.Now()
		}
		switch {
		case report.fixCandidate != "":
			return e.judgeCandidate(report.fixCandidate)
		case e.firstReportedError() != nil:
			return "", e.blameRequests(e.firstReportedError(), failures)
		case time.Since(hopefulAt) >= grace:
			return "", e.blameRequests(errNoCandidate, failures)
		case time.Now().After(w.Deadline):
			return "", e.blameRequests(w.timedOut(errNoCandidate), failures)
		}
		time.Sleep(poll)
	}
}

func (e evidence) judgeCandidate(claim contract.Verdict) (contract.Verdict, error) {
	var err error
	failures := e.failures(browser.Failed)
	switch {
	case claim == contract.Unreproduced:
		err = e.checkFix()
	case claim == unclear:
		err = errors.New(`exactly one of "reproduced" and "corrected" must be true in result.fix_candidate`)
	case claim != contract.Reproduced:
		err = fmt.Errorf(`result.fix_candidate.verdict must be "reproduced" or "unreproduced", found %s`,
			finding.Quote(string(claim)))
	case len(failures) > 0: // it may have run the old package in place of the fixed one
		err = e.blameRequests(errors.New(`the fix candidate is "reproduced"`), failures)
	}
	if err != nil {
		return "", err
	}
	return claim, nil
}

// paneTime is what a page gets, after its verdict, to show the output of its fix.
const paneTime = time.Minute

// awaitFixPane returns a problem if the page has #output-fix, and does not fill it.
func (w Watch) awaitFixPane(ctx context.Context) []Problem {
	end := time.Now().Add(min(paneTime, time.Until(w.Deadline)))
	for {
		r, err := w.read(ctx, false, end)
		isFilled := err == nil && !r.IsFixPending
		if isFilled || ctx.Err() != nil {
			return nil
		}
		if err != nil || time.Now().After(end) {
			return []Problem{{"fix-pane", `#output-fix stays empty, or keeps data-fix-status="pending"`}}
		}
		time.Sleep(poll)
	}
}
