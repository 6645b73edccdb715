package runner

import (
	"context"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// Run runs a target as often as its outcome needs, and leaves nothing of it behind.
// An image is built once, and each run has a fresh container or page.
func (r *Runner) Run(ctx context.Context, t Target) outcome.Series {
	if t.Page != nil {
		return r.confirm(ctx, t, func() outcome.Run { return r.runPage(ctx, t) })
	}
	image := &imageRuns{runner: r, target: t}
	defer image.release(ctx)
	return r.confirm(ctx, t, func() outcome.Run { return image.run(ctx) })
}

// confirm calls runOnce, and again for as long as that claims a fix which was not expected and is not yet confirmed.
func (r *Runner) confirm(ctx context.Context, t Target, runOnce func() outcome.Run) outcome.Series {
	needed := r.Config.Confirm
	if t.Expected == contract.Unreproduced {
		needed = 1
	}
	var series outcome.Series
	for {
		run, failed := r.runWithRetries(ctx, runOnce)
		series.Retried = append(series.Retried, failed...)
		earlier, fixes := series.Run, series.Counts.Unreproduced
		series.Run = run

		switch run.Claim() {
		case contract.Unreproduced:
			series.Counts.Unreproduced++
			if _, wasInDoubt := earlier.Outcome.(outcome.UnconfirmedFix); wasInDoubt {
				series.Run = earlier
			}
			if series.Counts.Unreproduced < needed {
				continue
			}
		case contract.Reproduced:
			series.Counts.Reproduced++
			if fixes > 0 {
				series.Missed = &earlier
				series.Warnings = append(series.Warnings,
					fmt.Sprintf("the recipe is flaky: the bug showed in 1 of %d runs", fixes+1))
			}
		default:
			if fixes > 0 {
				series.Warnings = append(series.Warnings,
					fmt.Sprintf("this was in run %d of the %d that confirm a fix", fixes+1, needed))
			}
		}
		return series
	}
}

// runWithRetries returns the last try, and the earlier ones, which have given no verdict.
func (r *Runner) runWithRetries(ctx context.Context, runOnce func() outcome.Run) (last outcome.Run, failed []outcome.Run) {
	var tries []outcome.Run
	r.Retry(ctx, func() bool {
		run := runOnce()
		if ctx.Err() != nil { // the interrupt may be why the run ended as it did
			run.Outcome = outcome.Failed(context.Cause(ctx))
		}
		tries = append(tries, run)
		_, hasFailed := run.Outcome.(outcome.NoVerdict)
		return !hasFailed
	})
	return tries[len(tries)-1], tries[:len(tries)-1]
}

// Retry calls try until that succeeds, the retries are used up, or ctx ends.
func (r *Runner) Retry(ctx context.Context, try func() (succeeded bool)) {
	for range 1 + r.Config.Retries {
		if try() || ctx.Err() != nil {
			return
		}
	}
}
