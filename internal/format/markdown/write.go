package markdown

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// This file writes users' text into Markdown so that it stays text.

// Code returns s as code that can stand in a table's cell.
func Code(s string) string {
	if finding.Escape(s) != s || strings.ContainsAny(s, "`|<") || strings.TrimSpace(s) != s || s == "" {
		return "<code>" + Text(s) + "</code>"
	}
	return "`" + s + "`"
}

// Text returns s as plain text that can stand in a table's cell.
func Text(s string) string {
	var b strings.Builder
	for _, r := range finding.Escape(s) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./:-,;'\"()=", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return b.String()
}

// Block returns text as a code block inside a quote. The quote keeps its
// lines from starting with "::", which GitHub's runner would obey.
func Block(text string) string {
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
