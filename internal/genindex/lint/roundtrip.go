package lint

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
)

func roundtripMismatch(r *subject) {
	status := r.roundtrip("status")
	unfixed := contract.Verdict(r.roundtrip("verdicts", "unfixed", "verdict").Text)
	fixed := contract.Verdict(r.roundtrip("verdicts", "fixed", "verdict").Text)
	hasPair := unfixed != "" && fixed != ""
	claimsFix := status.Text == contract.Verified || status.Text == contract.UpstreamOpen ||
		status.Text == contract.Merged
	const cure = `prove the fix, with the --record of "verdict compare", or set the status to "verifying"`
	switch {
	case status.Text == contract.Verified && !hasPair:
		r.log.Add(status.At.Errorf(finding.RoundtripMismatch,
			`the status is "verified", but "verdicts" lacks "unfixed" or "fixed"`).
			WithCure("%s", cure))
	case claimsFix && hasPair && !contract.ProvesFix(unfixed, fixed):
		r.log.Add(status.At.Errorf(finding.RoundtripMismatch,
			`the status is %q, but "unfixed" is %s and "fixed" is %s, which shows no fix`,
			status.Text, finding.Quote(string(unfixed)), finding.Quote(string(fixed))).
			WithCure("%s", cure))
	}
}
