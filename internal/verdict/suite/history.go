package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
)

// A History says which releases have a recipe's bug, as versions.json has it.
type History struct {
	Slug       string   `json:"slug"`
	Pinned     string   `json:"pinned"`
	Introduced *string  `json:"introduced"`
	Fixed      *string  `json:"fixed"`
	Latest     string   `json:"latest"`
	Trials     []Result `json:"trials"` // from the oldest to the newest

	Releases []string          `json:"-"`
	Changes  []versions.Change `json:"-"`
	Err      error             `json:"-"` // why there is no answer
}

// Trial returns that of a release, or nil.
func (h History) Trial(version string) *Result {
	if i := slices.IndexFunc(h.Trials, func(r Result) bool { return r.Release == version }); i >= 0 {
		return &h.Trials[i]
	}
	return nil
}

// A Question says which releases to try. With All, that is every one, and else as few as will do.
type Question struct {
	versions.Source
	All bool
	Say func(string) // is told what happens; calls may overlap
}

// History runs the suite's one recipe on other releases. An error means that none was tried.
func (s *Suite) History(ctx context.Context, with Runner, q Question) (History, error) {
	first := s.items[0]
	if r := first.recipe; !r.HasPage() || r.Layer == 3 {
		return History{}, cmp.Or(s.plan.Fault(r),
			fmt.Errorf("%s is a replay, a preview or pending, so it has no other releases", r.Slug))
	}
	pin, releases, err := s.releases(ctx, first.recipe, q.Source)
	if err != nil {
		return History{}, err
	}
	for _, line := range pin.Lines {
		q.Say(line)
	}

	var mu sync.Mutex
	tried, verdicts := map[string]Result{}, map[string]contract.Verdict{}
	probe := func(version string) contract.Verdict {
		if ctx.Err() != nil {
			return ""
		}
		next := first
		next.trial = trial{pin: pin, version: version}
		// Expecting the bug has each "unreproduced" confirmed.
		next.result.Release, next.result.Expected = version, contract.Reproduced
		result := (&run{Suite: s, runner: with}).runWithRetries(ctx, next)
		if result.Status == Skipped {
			result.Cause = result.Message
		} else if result.Unconfirmed { // it may be no fix, so it can bound nothing
			result.Failure = finding.FailureOf(errors.New("unconfirmed: " + result.After.Doubt))
			result.After.Verdict = ""
		}
		mu.Lock()
		defer mu.Unlock()
		tried[version], verdicts[version] = result, result.After.Verdict
		q.Say(fmt.Sprintf("[%d of %d] %s: %s", len(tried), len(releases), version,
			cmp.Or(string(result.After.Verdict), result.Cause)))
		return result.After.Verdict
	}
	pinned := slices.Index(releases, pin.Version)
	switch {
	case probe(pin.Version) != contract.Reproduced:
	case q.All:
		others := slices.Delete(slices.Clone(releases), pinned, pinned+1)
		iter.Iterator[string]{MaxGoroutines: s.Jobs}.ForEach(others, func(version *string) { probe(*version) })
	default:
		versions.Search(releases, pinned, probe)
	}

	h := History{Slug: first.recipe.Slug, Pinned: pin.Version, Latest: releases[len(releases)-1], Releases: releases}
	for _, version := range releases {
		if result, ok := tried[version]; ok {
			h.Trials = append(h.Trials, result)
		}
	}
	h.Changes = versions.Changes(releases, verdicts)
	h.Introduced, h.Fixed = versions.Bounds(h.Changes)
	h.Err = cmp.Or(context.Cause(ctx), h.whyNoAnswer(tried[h.Pinned], tried[h.Latest]))
	return h, nil
}

func (h History) whyNoAnswer(pinned, latest Result) error {
	images := map[string]int{}
	for _, r := range h.Trials {
		images[r.After.ImageID]++
	}
	switch id := pinned.After.ImageID; {
	case pinned.After.Verdict == "":
		return pinned.Failure
	case pinned.After.Verdict != contract.Reproduced:
		return fmt.Errorf("the pinned version, %s, does not reproduce the bug; pin one that does", h.Pinned)
	case id != "" && images[id] > 1 && images[id]+images[""] == len(h.Trials):
		return errPinnedImage
	case latest.After.Verdict == "":
		latest.Cause = "the newest release has no verdict: " + latest.Cause
		return finding.FailureOf(latest.Failure)
	}
	return nil
}
