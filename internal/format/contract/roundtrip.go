package contract

// The statuses of a round trip that the tools read or write.
const (
	Draft        = "draft"
	Verifying    = "verifying"
	Verified     = "verified"
	UpstreamOpen = "upstream_open"
	Merged       = "merged"
)

// ProvesFix reports whether a pair of verdicts shows that a change fixes a bug.
func ProvesFix(unfixed, fixed Verdict) bool { return unfixed == Reproduced && fixed == Unreproduced }
