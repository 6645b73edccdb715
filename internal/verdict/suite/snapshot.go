package suite

import (
	"context"
	"errors"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// checkSnapshot takes a layer 3 recipe's verdict from the snapshot that is committed with it.
func (a *attempt) checkSnapshot() {
	if !a.require(layout.Snapshot) {
		return
	}
	path := a.recipe.Dir + "/" + layout.Snapshot
	data, err := tree.ReadFile(a.plan.FS, path, schema.Snapshot.Limit)
	if err != nil {
		a.fail(NoVerdict, err)
		return
	}
	snapshot, ok := a.decode(path, data, Broken)
	if !ok {
		return
	}
	a.evidence.Log = snapshot.Stdout + snapshot.StderrTail
	if snapshot.Verdict != contract.Reproduced {
		cause := fmt.Sprint("in the snapshot, the replay failed with exit code ", snapshot.ExitCode)
		a.fail(NoVerdict, finding.Failure{Cause: cause, Cure: "replay it again"})
	} else {
		a.setVerdict(runner.Outcome{Verdict: snapshot.Verdict, Snapshot: &snapshot})
	}
	a.note("not replayed: this is the snapshot of %s", snapshot.CapturedAt)
}

// checkDrift compares the verdict with the one that the site shows.
func (a *attempt) checkDrift(ctx context.Context, now runner.Outcome) {
	ctx, cancel := a.Config.WithTimeout(ctx)
	defer cancel()
	url := a.plan.URLs.Pages + a.recipe.PageDir() + layout.Snapshot
	status := Broken
	if a.Status == Unexpected {
		status = Unexpected // what the site has casts no doubt on this run's verdict
	}
	data, err := target.Download(ctx, url, schema.Snapshot.Limit)
	if errors.Is(err, target.ErrNotFound) {
		a.note("not yet published")
	} else if err != nil {
		a.fail(NoVerdict, err)
	} else if published, ok := a.decode(url, data, status); ok {
		a.Published = &published.Verdict
		if published.Verdict != *a.Verdict {
			a.Before, a.After = runner.Outcome{Verdict: published.Verdict, Snapshot: &published}, now
			cause := fmt.Sprintf("the site says %s, since %s", published.Verdict, published.CapturedAt)
			a.fail(Drifted, finding.Failure{Cause: cause, Cure: "publish the recipe again"})
		}
	}
}

// decode returns a snapshot that is valid and can be this recipe's, and else gives the recipe the status.
func (a *attempt) decode(source string, data []byte, status Status) (s contract.Snapshot, ok bool) {
	f, err := schema.Snapshot.ParseValid(source, data)
	if refusal, isInvalid := errors.AsType[*finding.Refusal](err); isInvalid {
		err = refusal.Findings[0]
	} else if err == nil {
		err = f.Root.Decode(&s)
	}
	if err != nil {
		a.fail(status, err)
		return s, false
	}
	for _, mismatch := range a.plan.CheckSnapshot(a.Slug, f) {
		if mismatch.Severity == finding.Error {
			a.fail(status, mismatch)
			return s, false
		}
		a.note("%v", mismatch)
	}
	return s, true
}
