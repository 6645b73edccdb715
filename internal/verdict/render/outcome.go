// Package render words the outcomes of reproductions, for people and for programs.
package render

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// Diagnosis returns the lines that help to understand an outcome.
func Diagnosis(o runner.Outcome) []string {
	var lines []string
	if o.Report != nil && o.Report.Detail != "" {
		lines = append(lines, fmt.Sprintf("the page's reason: %.1000s", o.Report.Detail))
	}
	if o.Report != nil && o.Verdict != contract.Reproduced {
		if o.Report.Message != "" {
			lines = append(lines, fmt.Sprintf("#verdict says: %.1000s", o.Report.Message))
		}
		for _, message := range o.Console {
			lines = append(lines, "console error: "+message)
		}
	}
	for _, warning := range o.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	if o.Breach() {
		for _, p := range o.Report.Problems {
			lines = append(lines, fmt.Sprintf("%s [%s]", p.Message, p.Code))
		}
	}
	return lines
}

// Conclusion sums up a verdict or a breach. Where, such as " on the branch", may be empty.
func Conclusion(o runner.Outcome, want contract.Verdict, where string) string {
	if o.Breach() && o.Report.BelongsToOtherRecipe() {
		return "the page is another recipe's, so this one has no verdict"
	} else if o.Breach() {
		return "the page breaks Contract v1, so it has no verdict"
	}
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
