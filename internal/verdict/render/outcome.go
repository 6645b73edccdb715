package render

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// Conclusion sums up a verdict. Where, such as " on the branch", may be empty.
func Conclusion(o runner.Outcome, want contract.Verdict, where string) string {
	got := string(o.Verdict)
	if o.Snapshot != nil {
		got += fmt.Sprintf(" (exit code %d)", o.Snapshot.ExitCode)
	}
	got += where
	if o.Verdict == contract.Unreproduced && o.Runs.Unreproduced > 1 {
		got += fmt.Sprintf(" in %d runs in a row", o.Runs.Unreproduced)
	}
	switch want {
	case contract.Any:
		return got
	case o.Verdict:
		return got + ", as expected"
	}
	return fmt.Sprintf("%s, but %s was expected", got, want)
}
