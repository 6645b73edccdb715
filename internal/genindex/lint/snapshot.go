package lint

import (
	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

func snapshotMismatch(r *subject) {
	if contradictions := r.plan.CheckSnapshot(r.Slug, r.snapshot); contradictions != nil {
		r.log.Add(contradictions...)
		return
	}
	written := r.snapshot.Lookup(document.String, "verdict")
	got, expected := contract.Verdict(written.Text), contract.Expected(r.ExpectedVerdict)
	if got.Valid() && got != expected {
		r.log.Add(written.At.Errorf(finding.SnapshotMismatch,
			"the verdict is %q, but recipe.json expects %q", got, expected).
			WithCure(`capture it again, or change "expected_verdict"`))
	}
}

func affectedMismatch(r *subject) { r.log.OK(catalogue.CheckAffected(r.Recipe, r.affected)) }
