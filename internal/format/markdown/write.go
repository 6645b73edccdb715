package markdown

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// This file writes users' text into Markdown so that it stays text.

// Code returns s as code that can stand in a table's cell.
func Code(s string) string {
	if finding.Escape(s) != s || strings.ContainsAny(s, "`|") || strings.TrimSpace(s) != s || s == "" {
		return "<code>" + Text(s) + "</code>"
	}
	return "`" + s + "`"
}

// markup matches the start of what GitHub might not show as it is. An underscore within a word is none,
// nor are brackets that no address follows.
var markup = document.LazyRegexp("[\\\\`*~|<$]|&(?:#|\\w+;)|\\b_|_\\b|\\][(\\[:]|\\[[\\^!]|^[#>+-]|#$")

// Text returns s as text that can stand in a table's cell. It escapes little, so that it also reads well unrendered.
func Text(s string) string {
	s = finding.Escape(s)
	var b strings.Builder
	for {
		m := markup().FindStringIndex(s)
		if m == nil {
			return b.String() + s
		}
		b.WriteString(s[:m[0]] + `\` + s[m[0]:m[0]+1])
		s = s[m[0]+1:]
	}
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
