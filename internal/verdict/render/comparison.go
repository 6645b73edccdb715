package render

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
)

// Comparison returns the result of comparing a branch with the original, as Markdown.
func Comparison(slug string, result compare.Result, want contract.Verdict) string {
	original, branch := result.Original, result.Branch.Snapshot
	table := markdown.NewTable("", "Original", "Branch")
	row := func(name string, cell func(*contract.Snapshot) string) {
		left := "not available"
		if original != nil {
			left = cell(original)
		}
		table.Add(name, left, cell(branch))
	}
	row("Verdict", func(s *contract.Snapshot) string { return string(s.Verdict) })
	row("Exit code", func(s *contract.Snapshot) string { return fmt.Sprint(s.ExitCode) })
	row("Image", func(s *contract.Snapshot) string { return markdown.Code(s.ImageTag) })

	var b strings.Builder
	fmt.Fprintf(&b, "### Branch fix for %s\n\n%s", markdown.Code(slug), table)
	outcome := "was met"
	if !branch.Verdict.Meets(want) {
		outcome = "was **not** met"
	}
	fmt.Fprintf(&b, "\nThe expectation %s: the branch is `%s`, and `%s` was expected.\n", outcome, branch.Verdict, want)
	if runs := result.Branch.Runs; runs.Unreproduced > 0 {
		total := finding.Count(runs.Reproduced+runs.Unreproduced, "run")
		fmt.Fprintf(&b, "\nOn the branch, the bug showed in %d of %s.\n", runs.Reproduced, total)
	}
	if original != nil && original.Verdict == contract.Unreproduced {
		b.WriteString("\nThe original did not reproduce the bug, so this comparison proves nothing.\n")
	}
	for _, warning := range result.Branch.Warnings {
		fmt.Fprintf(&b, "\n**Warning:** %s\n", markdown.Text(warning))
	}
	if branch.StderrTail != "" {
		b.WriteString("\nThe end of the branch's standard error:\n\n" + markdown.Block(branch.StderrTail))
	}
	return b.String()
}
