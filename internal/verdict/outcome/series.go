package outcome

import "github.com/vivarium-tools/genindex/internal/format/contract"

// A Series is all the runs that a reproduction has needed.
type Series struct {
	// Run is the one that counts: one with no claim, or else one with the bug, or else a fix, at worst one in doubt.
	Run
	Counts Counts

	Retried []Run // those that gave no verdict, and were tried again
	Missed  *Run  // one that did not show the bug, if another did
}

// Add counts another run.
func (s *Series) Add(run Run) {
	switch run.Claim() {
	case contract.Reproduced:
		if s.Claim() == contract.Unreproduced {
			s.Missed = new(s.Run)
		}
		s.Counts.Reproduced++
		s.Run = run
	case contract.Unreproduced:
		s.Counts.Unreproduced++
		_, isInDoubt := s.Outcome.(UnconfirmedFix)
		if s.Counts.Reproduced > 0 {
			s.Missed = &run
		} else if !isInDoubt {
			s.Run = run
		}
	default:
		s.Run = run
	}
}

// Counts says how many runs have ended with each word.
type Counts struct {
	Reproduced   int `json:"reproduced"`
	Unreproduced int `json:"unreproduced"`
}

// Total counts those that have ended with either.
func (c Counts) Total() int { return c.Reproduced + c.Unreproduced }

// IsFlaky reports whether only some of the runs have shown the bug.
func (c Counts) IsFlaky() bool { return c.Reproduced > 0 && c.Unreproduced > 0 }
