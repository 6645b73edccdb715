package render

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// Conclusion sums up the runs of one reproduction that has a claim. Where, such as " on the branch", may be empty.
func Conclusion(s outcome.Series, want contract.Verdict, where string) string {
	got := string(s.Claim())
	if v, ok := s.Outcome.(outcome.Verdict); ok && s.Page == nil {
		got += fmt.Sprintf(" (exit code %d)", v.Snapshot.ExitCode)
	}
	got += where
	if s.Claim() == contract.Unreproduced && s.Counts.Unreproduced > 1 {
		got += fmt.Sprintf(" in %d runs in a row", s.Counts.Unreproduced)
	}
	switch want {
	case contract.Any:
		return got
	case s.Claim():
		return got + ", as expected"
	}
	return fmt.Sprintf("%s, but %s was expected", got, want)
}
