package versions

import (
	"math"

	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// This file says how often to run a release, so that a bug which shows only now and then does not pass for fixed.

const (
	mostRuns = 100
	// enoughHits is how often a flaky bug must show before its rate is taken for known.
	enoughHits = 10
	// tolerableMiss is the chance that a release with a flaky bug is taken for one without.
	tolerableMiss = 0.001
)

// rateIsKnown returns the rule for when the pinned release has been run often enough.
func rateIsKnown(confirm int) func(outcome.Counts) bool {
	return func(c outcome.Counts) bool {
		return c.Total() >= confirm && (!c.IsFlaky() || c.Reproduced >= enoughHits || c.Total() >= mostRuns)
	}
}

// runsForAFix returns how many runs in a row must lack the bug, given those of the pinned release.
func runsForAFix(pinned outcome.Counts, confirm int) int {
	miss := float64(pinned.Unreproduced) / float64(pinned.Total())
	runs := confirm
	for runs < mostRuns && math.Pow(miss, float64(runs)) >= tolerableMiss {
		runs++
	}
	return runs
}
