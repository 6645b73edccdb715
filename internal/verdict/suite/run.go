package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// Progress is the state of a run, after a recipe has started or finished.
type Progress struct {
	Done, Total int
	Running     []string // slugs
	Finished    *Result  // nil if one has started
}

// A Runner is a [runner.Runner].
type Runner interface {
	Run(context.Context, runner.Target) runner.Outcome
	Build(context.Context, runner.Target) runner.Outcome
	Versions() (browser, engine string)
}

// A run is a suite that is under way.
type run struct {
	*Suite
	runner Runner
	commit string // of the tree, or ""
}

// Run runs the recipes, and returns their results in the index's order. If ctx
// ends, those that have not finished have no verdict. Calls to tell do not overlap.
func (s *Suite) Run(ctx context.Context, with Runner, tell func(Progress)) Report {
	r := &run{Suite: s, runner: with}
	report := Report{Date: contract.Now(), IsPublish: s.Publish != nil}
	r.commit, _ = s.git("rev-parse", "--verify", "HEAD") // there may be no git, or no repository
	report.Commit = r.commit

	var mu sync.Mutex
	progress := Progress{Total: len(s.items)}
	update := func(slug string, finished *Result) {
		mu.Lock()
		defer mu.Unlock()
		progress.Finished = finished
		if finished == nil {
			progress.Running = append(progress.Running, slug)
		} else {
			i := slices.Index(progress.Running, slug)
			progress.Running, progress.Done = slices.Delete(progress.Running, i, i+1), progress.Done+1
		}
		tell(progress)
	}
	report.Results = iter.Mapper[item, Result]{MaxGoroutines: s.Jobs}.Map(s.items, func(next *item) Result {
		result := next.result
		if ctx.Err() != nil {
			result.fail(NoVerdict, fmt.Errorf("%w before it began; run it again", context.Cause(ctx)))
			result.Message = result.Error()
			return result
		}
		update(result.Name(), nil)
		result = r.runWithRetries(ctx, *next)
		update(next.result.Name(), &result)
		return result
	})
	report.Browser, report.Engine = with.Versions()
	report.Unchanged, report.Err = s.Unchanged, s.conclude(report.Results)
	return report
}

// runWithRetries tries a recipe until it has a verdict, or the retries are used up.
func (r *run) runWithRetries(ctx context.Context, next item) Result {
	start := time.Now()
	var firstFailure string
	for try := 1; ; try++ {
		a := attempt{run: r, recipe: next.recipe, trial: next.trial, Result: next.result}
		if next.recipe != nil {
			a.runRecipe(ctx)
		} else {
			a.takeVerdictFromPage(ctx, next.page)
		}
		if a.Status == NoVerdict && a.retryable && try <= r.Config.Retries && ctx.Err() == nil {
			firstFailure = cmp.Or(firstFailure, a.Cause)
			continue
		}
		if try > 1 && a.Status == NoVerdict {
			a.note("tried %d times", try)
		} else if try > 1 {
			a.note("on try %d, after no verdict: %s", try, firstFailure)
		}
		a.DurationMS = time.Since(start).Milliseconds()
		a.keepEvidence()
		if a.Status.Failed() {
			a.Cure = cmp.Or(a.Cure, a.nextStep(ctx))
		}
		a.Message = strings.Trim(a.Error()+"; "+strings.Join(a.Notes, "; "), "; ")
		a.After.Screenshot, a.After.Log, a.After.Document = nil, "", nil // a long run cannot hold them all
		return a.Result
	}
}

// nextStep returns the cure for a failure that has none of its own.
func (a *attempt) nextStep(ctx context.Context) string {
	switch {
	case ctx.Err() != nil, a.Out != "" && a.LogFile == "":
		return "run it again"
	case a.Out == "":
		return "run it again with --out, and read its log"
	}
	return "read its log"
}
