package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// summary returns a comparison as Markdown. The original may be nil.
func summary(slug string, original, branch *contract.Snapshot, want contract.Verdict) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### Branch fix for %s\n\n| | Original | Branch |\n| --- | --- | --- |\n", inlineCode(slug))
	row := func(name string, cell func(*contract.Snapshot) string) {
		left := "not available"
		if original != nil {
			left = cell(original)
		}
		fmt.Fprintf(&b, "| %s | %s | %s |\n", name, left, cell(branch))
	}
	row("Verdict", func(s *contract.Snapshot) string { return string(s.Verdict) })
	row("Exit code", func(s *contract.Snapshot) string { return fmt.Sprint(s.ExitCode) })
	row("Image", func(s *contract.Snapshot) string { return inlineCode(s.ImageTag) })

	outcome := "was met"
	if !meets(branch.Verdict, want) {
		outcome = "was **not** met"
	}
	fmt.Fprintf(&b, "\nThe expectation %s: the branch is `%s`, and `%s` was expected.\n", outcome, branch.Verdict, want)
	if original != nil && original.Verdict == contract.Unreproduced {
		b.WriteString("\nThe original did not reproduce the bug, so this comparison proves nothing.\n")
	}
	if branch.StderrTail != "" {
		b.WriteString("\nThe end of the branch's standard error:\n\n" + quotedBlock(branch.StderrTail))
	}
	return b.String()
}

// inlineCode returns s as code that can stand in a table's cell.
func inlineCode(s string) string {
	var b strings.Builder
	for _, r := range finding.Escape(s) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./:@-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	if b.String() == s {
		return "`" + s + "`"
	}
	return "<code>" + b.String() + "</code>"
}

// quotedBlock returns text as a code block inside a quote. The quote keeps its
// lines from starting with "::", which GitHub's runner would obey.
func quotedBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	var b strings.Builder
	for line := range strings.Lines(fence + "text\n" + strings.TrimSuffix(text, "\n") + "\n" + fence) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		b.WriteString("> " + finding.Escape(line) + "\n")
	}
	return b.String()
}
