package render

import (
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// An Answer is a recipe's history, with the command that has found it.
type Answer struct {
	suite.History
	Command string
}

// Markdown returns the answer as it can be pasted into an issue.
func (a Answer) Markdown() string { return execute("versions.md", a) }

// Write writes versions.json and versions.html into dir.
func (a Answer) Write(dir string) error {
	return write(dir, "versions", a.History, execute("versions.html", a))
}
