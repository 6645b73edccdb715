package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

var errNoCandidate = errors.New("the page has given no result.fix_candidate.verdict")

// AwaitFixCandidate goes on watching a page that has given its own verdict, and
// returns the one that a later envelope gives for the fixed package.
func (w Watch) AwaitFixCandidate(ctx context.Context) (contract.Verdict, error) {
	for hopefulAt := time.Now(); ; time.Sleep(poll) {
		r, err := w.read(ctx, false, time.Time{})
		if err != nil {
			return "", err
		}
		verdict := r.judge(w.URL, w.Identity).FixCandidate
		if verdict != "" {
			w.Tab.Journal().Settled(time.Now())
			w.awaitReports(ctx)
		}
		traffic := w.Tab.Journal().Traffic()
		// The page's own verdict has come, but every request up to the second one counts.
		failures := slices.DeleteFunc(traffic.Failures, func(f browser.Failure) bool { return !counts(f.Kind) || IsAllowed(f.URL, w.AllowFailed) })
		if len(failures) == 0 || traffic.InFlight > 0 {
			hopefulAt = time.Now()
		}
		switch {
		case verdict != "" && len(failures) > 0:
			return "", withDownloads(fmt.Errorf("the fix candidate is %s", finding.Quote(string(verdict))), failures)
		case verdict.Valid():
			return verdict, nil
		case verdict != "":
			return "", fmt.Errorf(`result.fix_candidate.verdict must be "reproduced" or "unreproduced", found %s`, finding.Quote(string(verdict)))
		case time.Since(hopefulAt) >= grace:
			return "", withDownloads(errNoCandidate, failures)
		case time.Now().After(w.Deadline):
			return "", withDownloads(w.timedOut(errNoCandidate), failures)
		}
	}
}
