package versions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Question says which releases of which recipe to try. With All, that is every one, and else as few as will do.
type Question struct {
	Name      string // a slug or a directory
	Source    Source
	All       bool
	Record    bool // a whole answer in the recipe's affected.json
	Collector report.Collector
	Say       func(string) // is told what happens; calls may overlap
}

// An inquiry is a question that is under way.
type inquiry struct {
	Question
	*subject
	plan   *site.Plan
	runner *runner.Runner

	mu    sync.Mutex
	tried map[int]tried
}

// A tried is what the trial of one release has come to.
type tried struct {
	row     report.Row
	verdict contract.Verdict // "" if it has none, or is unconfirmed
	said    []string         // the end of its output
}

// Run runs a recipe on other releases. An error means that none was tried.
func (q Question) Run(ctx context.Context, w *settings.Workspace, with *runner.Runner) (Answer, error) {
	i := &inquiry{Question: q, runner: with, tried: map[int]tried{}}
	r, asPinned, err := i.findRecipe(w)
	if err != nil {
		return Answer{}, err
	}
	if err := q.Collector.Check(); err != nil {
		return Answer{}, err
	}
	if i.subject, err = findSubject(ctx, i.plan, r, q.Source, with); err != nil {
		return Answer{}, err
	}
	for _, line := range i.pin.Lines {
		q.Say(line)
	}
	pinned := i.listing.Find(i.pin.Version)
	i.try(ctx, pinned, rateIsKnown(with.Config.Confirm))
	if i.tried[pinned].verdict == contract.Reproduced {
		i.tryOthers(ctx, pinned)
	}
	answer := i.answer(context.Cause(ctx), declaresReleased(asPinned))
	if q.Record && answer.Err == nil {
		answer.NotRecorded = i.record(answer)
	}
	return answer, nil
}

// findRecipe returns the recipe with its target, unless it cannot be run on other releases.
func (i *inquiry) findRecipe(w *settings.Workspace) (r *recipe.Recipe, t runner.Target, err error) {
	if i.plan, err = site.Load(w, nil); err != nil {
		return nil, t, err
	}
	named, err := i.plan.Select([]string{i.Name})
	if err != nil {
		return nil, t, err
	}
	r = named[0]
	if err := target.Check(i.plan, r); err != nil {
		return nil, t, err
	}
	if !r.HasPage() || r.Layer == 3 {
		return nil, t, fmt.Errorf("%s is a replay, a preview or pending, so it has no other releases", r.Slug)
	}
	if why := target.WhySkipped(i.plan, r, i.runner.Config); why != "" {
		return nil, t, fmt.Errorf("%s cannot be run: %s", r.Slug, why)
	}
	t, err = target.OfRecipe(i.plan, r)
	return r, t, err
}

// tryOthers goes in rounds, whose trials run at once.
func (i *inquiry) tryOthers(ctx context.Context, pinned int) {
	isEnough := runner.UntilBugOr(runsForAFix(i.tried[pinned].row.Runs, i.runner.Config.Confirm))
	for ctx.Err() == nil {
		next := i.nextRound(pinned)
		if len(next) == 0 {
			return
		}
		iter.Iterator[int]{MaxGoroutines: i.Collector.Jobs}.ForEach(next, func(release *int) {
			if ctx.Err() == nil {
				i.try(ctx, *release, isEnough)
			}
		})
	}
}

func (i *inquiry) nextRound(pinned int) (next []int) {
	results := i.results()
	if !i.All {
		return Search{i.listing.Tree, pinned}.Next(results)
	}
	for release := range i.listing.Releases {
		if !results.isTried(release) {
			next = append(next, release)
		}
	}
	return next
}

func (i *inquiry) results() Results {
	results := Results{}
	for release, t := range i.tried {
		results[release] = t.verdict
	}
	return results
}

// try runs one release until there are enough runs, and keeps what that has come to.
func (i *inquiry) try(ctx context.Context, release int, isEnough func(outcome.Counts) bool) {
	trial, row := Trial{i.listing.Releases[release], i.subject}, report.RowOf(i.plan, i.recipe)
	row.Release = trial.Release.Version
	row.Expected = contract.Reproduced
	row.Cures = report.Cures{} // either verdict is only an answer
	var result tried
	result.row = i.Collector.Finish(ctx, report.Task{Row: row, Do: func(ctx context.Context, row *report.Row) {
		t, err := target.OfRecipe(i.plan, i.recipe)
		if err != nil {
			row.Fail(report.NoVerdict, err)
			return
		}
		trial.Apply(&t)
		t.IsEnough = isEnough
		result.take(i.runner.Run(ctx, t), row)
	}})

	i.mu.Lock()
	defer i.mu.Unlock()
	i.tried[release] = result
	i.Say(fmt.Sprintf("[trial %d, of %s] %s: %s", len(i.tried), finding.Count(len(i.listing.Releases), "release"),
		row.Release, cmp.Or(string(result.verdict), result.row.Cause)))
}

func (t *tried) take(series outcome.Series, row *report.Row) {
	row.Take(series)
	t.said = finding.LastLines(strings.TrimSpace(series.Output()) + "\n" + series.StderrTail)
	switch o := series.Outcome.(type) {
	case outcome.Verdict:
		t.verdict = o.Word()
	case outcome.UnconfirmedFix: // it may be no fix, so it can end no range
		row.Failure = finding.FailureOf(finding.Prefixed("unconfirmed: ", o.Doubt))
	case outcome.Breach, outcome.NoVerdict: // the row says why
	}
}
