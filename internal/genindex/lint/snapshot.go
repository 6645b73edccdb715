package lint

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

func snapshotMismatch(r *subject) {
	got, expected := r.snapshot.Lookup(document.String, "verdict"), r.ExpectedVerdict
	if contradictions := r.plan.CheckSnapshot(r.Slug, r.snapshot); contradictions != nil {
		r.log.Add(contradictions...)
	} else if contract.Verdict(got.Text).Valid() && expected != "" && got.Text != expected {
		r.log.Add(got.At.Errorf(finding.SnapshotMismatch,
			"the verdict is %q, but recipe.json expects %q", got.Text, expected).
			WithCure(`capture it again, or change "expected_verdict"`))
	}
}
