package report

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// A Task is a row, and the work that fills it in.
type Task struct {
	Row Row
	Do  func(context.Context, *Row)
}

// A Collector does tasks, many at once.
type Collector struct {
	Jobs int    // how many at once
	Dir  string // for the reports and the evidence, or ""
	// Tell, if not nil, hears of each task that starts or finishes. Calls do not overlap.
	Tell func(Progress)
}

// Check returns what would waste a run: a bad number of jobs, or a directory that cannot be made.
func (c Collector) Check() error {
	if c.Jobs < 1 {
		return errors.New("--jobs must be 1 or more")
	}
	if c.Dir == "" {
		return nil
	}
	return os.MkdirAll(c.Dir, 0o777)
}

// Collect returns the finished rows in the order of the tasks. If ctx ends, those that have not begun have no verdict.
func (c Collector) Collect(ctx context.Context, tasks []Task) []Row {
	progress := &tracker{tell: c.Tell, state: Progress{Total: len(tasks)}}
	return iter.Mapper[Task, Row]{MaxGoroutines: c.Jobs}.Map(tasks, func(task *Task) Row {
		if ctx.Err() != nil {
			row := task.Row
			row.Fail(NoVerdict, fmt.Errorf("%w before it began", context.Cause(ctx)))
			row.Message = row.message()
			return row
		}
		progress.start(task.Row.Name())
		row := c.Finish(ctx, *task)
		progress.finish(task.Row.Name(), &row)
		return row
	})
}

// Finish does one task, and returns its row as a report has it.
func (c Collector) Finish(ctx context.Context, task Task) Row {
	row, start := task.Row, time.Now()
	task.Do(ctx, &row)
	row.DurationMS = time.Since(start).Milliseconds()
	row.keepEvidence(c.Dir)
	row.Message = row.message()
	return row
}

// ScreenshotUnless returns the rule for pages whose picture is evidence only if they do not give a verdict.
func (c Collector) ScreenshotUnless(want contract.Verdict) func(contract.Verdict) bool {
	return func(claim contract.Verdict) bool { return c.Dir != "" && claim != want }
}
