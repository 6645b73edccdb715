package runner

import (
	"context"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// Runs counts the runs of a target that gave each verdict.
type Runs struct {
	Reproduced   int `json:"reproduced"`
	Unreproduced int `json:"unreproduced"`
}

// Total counts those that gave either.
func (r Runs) Total() int { return r.Reproduced + r.Unreproduced }

// series calls run once, and again for as long as that gives an "unreproduced" which is news and not yet confirmed.
// It returns the last outcome.
func (c Config) series(ctx context.Context, expected contract.Verdict, run func() Outcome) Outcome {
	o, fixes := run(), 0
	for o.Verdict == contract.Unreproduced {
		fixes++
		if expected == contract.Unreproduced || fixes >= c.Confirm {
			break
		}
		o = run()
		for try := 0; o.Err != nil && try < c.Retries && ctx.Err() == nil; try++ {
			o = run()
		}
	}
	o.Runs.Unreproduced = fixes
	if o.Verdict == contract.Reproduced {
		o.Runs.Reproduced = 1
	}
	if fixes > 0 && o.Verdict == contract.Reproduced {
		o.Warnings = append(o.Warnings, fmt.Sprintf("the recipe is flaky: the bug showed in 1 of %d runs", fixes+1))
	} else if fixes > 0 && o.Err != nil {
		o.OutOfRetries = true
		o.Warnings = append(o.Warnings,
			fmt.Sprintf("this was in run %d of the %d that confirm a fix", fixes+1, c.Confirm))
	}
	return o
}
