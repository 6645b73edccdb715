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

// UntilBugOr returns the rule that there are enough runs once the bug has shown, or has not in so many.
func UntilBugOr(runs int) func(outcome.Counts) bool {
	return func(c outcome.Counts) bool { return c.Reproduced > 0 || c.Unreproduced >= runs }
}

// ruleFor returns the target's own rule, or else the one that confirms a fix which was not expected.
func (r *Runner) ruleFor(t Target) func(outcome.Counts) bool {
	switch {
	case t.IsEnough != nil:
		return t.IsEnough
	case t.Expected == contract.Unreproduced:
		return UntilBugOr(1)
	}
	return UntilBugOr(r.Config.Confirm)
}

// confirm calls runOnce until there are enough runs, or one has no claim even after its retries.
func (r *Runner) confirm(ctx context.Context, t Target, runOnce func() outcome.Run) (series outcome.Series) {
	isEnough := r.ruleFor(t)
	for {
		run, failed := r.runWithRetries(ctx, runOnce)
		series.Retried = append(series.Retried, failed...)
		series.Add(run)
		if run.Claim() == "" || isEnough(series.Counts) {
			break
		}
	}
	counts := series.Counts
	if series.Claim() == "" && counts.Total() > 0 {
		series.Warnings = append(series.Warnings, fmt.Sprintf("this was in run %d, after a verdict", counts.Total()+1))
	} else if counts.IsFlaky() {
		series.Warnings = append(series.Warnings,
			fmt.Sprintf("the recipe is flaky: the bug showed in %d of %d runs", counts.Reproduced, counts.Total()))
	}
	return series
}

// runWithRetries returns the last try, and the earlier ones, which have given no verdict.
func (r *Runner) runWithRetries(
	ctx context.Context, runOnce func() outcome.Run,
) (last outcome.Run, failed []outcome.Run) {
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
