package suite

import (
	"context"
	"errors"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/verdict/fetch"
)

// checkSnapshot takes a layer 3 recipe's verdict from the snapshot that is committed with it.
func (a *attempt) checkSnapshot() {
	if !a.has(layout.Snapshot) {
		return
	}
	data, err := a.recipe.Listing.ReadFile(layout.Snapshot, kind.Snapshot.Limit)
	if err != nil {
		a.fail(NoVerdict, "%v", err)
		return
	}
	snapshot, ok := a.decode(a.recipe.Listing.Join(layout.Snapshot), data)
	if !ok {
		return
	}
	a.outcome.Log = snapshot.Stdout + snapshot.StderrTail
	if verdict, err := a.Runner.Fixed.Judge(snapshot.ExitCode); err != nil {
		a.fail(NoVerdict, "in the snapshot, %v", err)
	} else {
		a.setVerdict(verdict)
	}
	a.addMessage("not replayed: this is the snapshot of %s", snapshot.CapturedAt)
}

// checkDrift compares the verdict with the one that the site shows.
func (a *attempt) checkDrift(ctx context.Context) {
	url := a.urls.Snapshot(a.recipe.Page)
	data, err := fetch.URL(ctx, url, kind.Snapshot.Limit)
	if errors.Is(err, fetch.ErrNotFound) {
		a.addMessage("not yet published")
	} else if err != nil {
		a.fail(NoVerdict, "%v", err)
	} else if published, ok := a.decode(url, data); ok {
		a.Published = &published.Verdict
		if published.Verdict != *a.Verdict {
			a.fail(Drifted, "the site says %s, since %s", published.Verdict, published.CapturedAt)
		}
	}
}

// decode returns a snapshot that keeps the contract, and else marks the recipe as broken.
func (a *attempt) decode(source string, data []byte) (s contract.Snapshot, ok bool) {
	err := kind.Snapshot.Decode(source, data, &s)
	if refusal, isInvalid := errors.AsType[*finding.Refusal](err); isInvalid {
		err = refusal.Findings[0]
	} else if err == nil && (s.ExitCode == 0) != (s.Verdict == contract.Reproduced) {
		err = fmt.Errorf("%s says %s with exit code %d", source, s.Verdict, s.ExitCode)
	}
	if err != nil {
		a.fail(Broken, "%v", err)
	}
	return s, err == nil
}
