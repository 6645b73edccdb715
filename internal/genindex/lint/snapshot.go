package lint

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
)

func snapshotMismatch(t *tree) {
	for _, r := range t.recipes {
		for _, s := range r.snapshots {
			got := s.Verdict
			if contradictions := t.catalogue.CheckSnapshot(r.slug, s.Snapshot); contradictions != nil {
				t.log.Add(contradictions...)
			} else if contract.Verdict(got.Text).Valid() && contract.Verdict(s.expected).Valid() && got.Text != s.expected {
				t.log.Add(got.At.Errorf(finding.SnapshotMismatch,
					`the verdict is %q, but recipe.json expects %q; capture it again, or change "expected_verdict"`, got.Text, s.expected))
			}
		}
	}
}
