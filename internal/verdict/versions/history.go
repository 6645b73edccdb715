package versions

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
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
	Collector report.Collector
	Say       func(string) // is told what happens; calls may overlap
}

// A History says which releases have a recipe's bug, as versions.json has it.
type History struct {
	Slug       string       `json:"slug"`
	Pinned     string       `json:"pinned"`
	Introduced *string      `json:"introduced"`
	Fixed      *string      `json:"fixed"`
	Latest     string       `json:"latest"`
	Trials     []report.Row `json:"trials"` // from the oldest to the newest

	Releases []string          `json:"-"`
	Tried    map[string]*Tried `json:"-"`
	Changes  []Change          `json:"-"`
	Command  string            `json:"-"` // that finds it again
	Err      error             `json:"-"` // why there is no answer
}

// A Tried is what the trial of one release has come to.
type Tried struct {
	Row     report.Row
	Verdict contract.Verdict // "" if it has none
	Said    []string
}

// Run runs a recipe on other releases. An error means that none was tried.
func (q Question) Run(ctx context.Context, w *settings.Workspace, with *runner.Runner) (History, error) {
	plan, err := site.Load(w, nil)
	if err != nil {
		return History{}, err
	}
	named, err := plan.Select([]string{q.Name})
	if err != nil {
		return History{}, err
	}
	r := named[0]
	if err := target.Check(plan, r); err != nil {
		return History{}, err
	} else if !r.HasPage() || r.Layer == 3 {
		return History{}, fmt.Errorf("%s is a replay, a preview or pending, so it has no other releases", r.Slug)
	} else if why := target.WhySkipped(plan, r, with.Config); why != "" {
		return History{}, fmt.Errorf("%s cannot be run: %s", r.Slug, why)
	}
	if err := q.Collector.Check(); err != nil {
		return History{}, err
	}
	pin, releases, err := q.Source.find(ctx, plan, r, with)
	if err != nil {
		return History{}, err
	}
	for _, line := range pin.Lines {
		q.Say(line)
	}

	h := History{Slug: r.Slug, Pinned: pin.Version, Latest: releases[len(releases)-1], Releases: releases}
	h.Tried = map[string]*Tried{}
	var mu sync.Mutex
	probe := func(version string) contract.Verdict {
		if ctx.Err() != nil {
			return ""
		}
		tried := q.try(ctx, plan, r, with, Trial{Release: version, pin: pin, dir: r.Files.Real})
		mu.Lock()
		defer mu.Unlock()
		h.Tried[version] = tried
		q.Say(fmt.Sprintf("[%d of %d] %s: %s", len(h.Tried), len(releases), version,
			cmp.Or(string(tried.Verdict), tried.Row.Cause)))
		return tried.Verdict
	}
	pinned := slices.Index(releases, pin.Version)
	if hasBug := probe(pin.Version) == contract.Reproduced; hasBug && q.All {
		others := slices.Delete(slices.Clone(releases), pinned, pinned+1)
		iter.Iterator[string]{MaxGoroutines: q.Collector.Jobs}.ForEach(others, func(v *string) { probe(*v) })
	} else if hasBug {
		Search(releases, pinned, probe)
	}
	h.conclude(ctx)
	return h, nil
}

func (q Question) try(ctx context.Context, plan *site.Plan, r *recipe.Recipe, with *runner.Runner, trial Trial) *Tried {
	tried, row := new(Tried), report.RowOf(plan, r)
	row.Release = trial.Release
	row.Expected = contract.Reproduced // so that each "unreproduced" is confirmed
	tried.Row = q.Collector.Finish(ctx, report.Task{Row: row, Do: func(ctx context.Context, row *report.Row) {
		t, err := target.OfRecipe(plan, r)
		if err != nil {
			row.Fail(report.NoVerdict, err)
			return
		}
		t.Expected = row.Expected
		trial.Apply(&t)
		series := with.Run(ctx, t)
		row.Take(series)
		tried.Said = finding.LastLines(series.Output() + series.StderrTail)
		switch o := series.Outcome.(type) {
		case outcome.Verdict:
			tried.Verdict = o.Word()
		case outcome.UnconfirmedFix: // it may be no fix, so it can bound nothing
			row.Failure = finding.FailureOf(finding.Prefixed("unconfirmed: ", o.Doubt))
		case outcome.Breach, outcome.NoVerdict: // the row says why
		}
	}})
	return tried
}

func (h *History) conclude(ctx context.Context) {
	verdicts := map[string]contract.Verdict{}
	for _, version := range h.Releases {
		if tried := h.Tried[version]; tried != nil {
			h.Trials = append(h.Trials, tried.Row)
			verdicts[version] = tried.Verdict
		}
	}
	h.Changes = Changes(h.Releases, verdicts)
	h.Introduced, h.Fixed = Bounds(h.Changes)
	switch {
	case ctx.Err() != nil:
		h.Err = context.Cause(ctx)
	case verdicts[h.Pinned] == "":
		h.Err = h.Tried[h.Pinned].Row.Failure
	case verdicts[h.Pinned] != contract.Reproduced:
		h.Err = finding.Failure{
			Cause: "the pinned version, " + h.Pinned + ", does not reproduce the bug", Cure: "pin one that does",
		}
	case verdicts[h.Latest] == "":
		h.Err = finding.Prefixed("the newest release has no verdict: ", h.Tried[h.Latest].Row.Failure)
	}
}

// IsFixed reports whether there is an answer, and the newest release does not have the bug.
func (h History) IsFixed() bool {
	return h.Err == nil && h.Tried[h.Latest].Verdict == contract.Unreproduced
}

// Failure says why there is no answer.
func (h History) Failure() finding.Failure { return finding.FailureOf(h.Err) }

// Boundaries returns the releases on both sides of each change.
func (h History) Boundaries() (versions []string) {
	for _, c := range h.Changes {
		versions = append(versions, c.From, c.To)
	}
	return slices.Compact(versions)
}

//go:embed templates
var templates embed.FS

// Markdown returns the answer as it can be pasted into an issue.
func (h History) Markdown() string { return render.Execute(templates, "versions.md", h) }

// Write writes versions.json and versions.html into dir.
func (h History) Write(dir string) error {
	data, err := document.Marshal(h)
	if err != nil {
		return err
	}
	page := render.Execute(templates, "versions.html", h)
	return disk.WriteAndSweep(
		disk.File{Path: filepath.Join(dir, "versions.json"), Data: data},
		disk.File{Path: filepath.Join(dir, "versions.html"), Data: []byte(page)},
	)
}
