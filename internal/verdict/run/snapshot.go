package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// This file reads the snapshots of earlier runs.

// readSnapshot takes a layer 3 recipe's verdict from the snapshot that is committed with it.
func (r *recipeRun) readSnapshot() error {
	if err := target.Require(r.plan, r.recipe, layout.Snapshot); err != nil {
		return err
	}
	path := r.recipe.Files.Join(layout.Snapshot)
	data, err := tree.ReadFile(r.plan.FS, path, schema.Snapshot.Limit)
	if err != nil {
		return err
	}
	snapshot, err := r.decode(path, data)
	if err != nil {
		r.row.Fail(report.Broken, err)
		return nil
	}
	r.last = outcome.Stored(snapshot)
	if snapshot.Verdict != contract.Reproduced {
		cause := fmt.Sprint("in the snapshot, the replay failed with exit code ", snapshot.ExitCode)
		r.last.Outcome = outcome.Failed(finding.Failure{Cause: cause, Cure: "replay it again"})
	}
	r.row.Take(outcome.Series{Run: r.last})
	r.row.Note("not replayed: this is the snapshot of %s", snapshot.CapturedAt)
	return nil
}

// checkDrift compares the layer 2 verdict of the pinned release with the one that the site shows, under --drift.
func (r *recipeRun) checkDrift(ctx context.Context) error {
	now, ok := r.containerVerdict()
	if !ok || !r.opts.Drift || r.isOfLatest || r.recipe.Layer != 2 {
		return nil
	}
	ctx, cancel := r.runner.Config.WithTimeout(ctx)
	defer cancel()
	url := r.plan.URLs.Pages + r.recipe.PageDir() + layout.Snapshot
	data, err := target.Download(ctx, url, schema.Snapshot.Limit)
	if errors.Is(err, target.ErrNotFound) {
		r.row.Note("not yet published")
		return nil
	} else if err != nil {
		r.row.Fail(report.NoVerdict, err)
		return nil
	}
	published, err := r.decode(url, data)
	if err != nil && r.row.Status == report.Unexpected {
		r.row.Note("%s", finding.FailureOf(err).Cause) // what the site has casts no doubt on this run's verdict
		return nil
	} else if err != nil {
		r.row.Fail(report.Broken, err)
		return nil
	}
	r.row.Published = &published.Verdict
	if published.Verdict != now.Word() {
		cause := fmt.Sprintf("the site says %s, since %s", published.Verdict, published.CapturedAt)
		r.row.Fail(report.Drifted, finding.Failure{Cause: cause, Cure: "publish the recipe again"})
		r.row.Flip = render.NewFlip(render.SideOf(outcome.Stored(published)), render.SideOf(r.last))
	}
	return nil
}

// decode returns a snapshot that is valid and can be this recipe's. What the tree's policy lets pass becomes a note.
func (r *recipeRun) decode(source string, data []byte) (s contract.Snapshot, err error) {
	f, err := schema.Snapshot.ParseValid(source, data)
	if refusal, isInvalid := errors.AsType[*finding.Refusal](err); isInvalid {
		return s, refusal.Findings[0]
	} else if err != nil {
		return s, err
	}
	for _, mismatch := range r.plan.CheckSnapshot(r.recipe.Slug, f) {
		if mismatch.Severity == finding.Error {
			return s, mismatch
		}
		r.row.Note("%v", mismatch)
	}
	err = f.Root.Decode(&s)
	return s, err
}
