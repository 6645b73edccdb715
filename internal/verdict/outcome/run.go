package outcome

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
)

// A Run is one run of a reproduction: its outcome, and what was seen on the way.
type Run struct {
	Outcome  Outcome
	Warnings []string

	// Of a page.
	Page       *page.Report      // nil for a container, and if no page was opened
	Console    []string          // its first errors
	Missing    []finding.Failure // the recipes' files that it asked our own server for in vain
	Screenshot []byte            // a PNG, if one was asked for

	// Of a container.
	BuildLog           string // its end
	Stdout, StderrTail string
}

// Stored returns the run that a valid snapshot is the record of.
func Stored(s contract.Snapshot) Run {
	return Run{Outcome: Verdict{Snapshot: s}, Stdout: s.Stdout, StderrTail: s.StderrTail}
}

// Claim returns the word that the run has ended with, confirmed or not, or "". It is for reports.
func (r Run) Claim() contract.Verdict {
	switch o := r.Outcome.(type) {
	case Verdict:
		return o.Word()
	case UnconfirmedFix:
		return contract.Unreproduced
	case Breach, NoVerdict:
	}
	return ""
}

// Failure says why the run has no claim, with what any page has said below the other evidence.
func (r Run) Failure() finding.Failure {
	var f finding.Failure
	switch o := r.Outcome.(type) {
	case Verdict, UnconfirmedFix:
		return f
	case Breach:
		f = o.Failure
	case NoVerdict:
		f = o.Failure
	}
	f.Evidence = slices.Concat(f.Evidence, r.PageSays())
	return f
}

// Output returns a page's own words for its verdict, or a container's standard output.
func (r Run) Output() string {
	if r.Page != nil {
		return cmp.Or(r.Page.Detail, r.Page.Message)
	}
	return r.Stdout
}

// Cautions returns the warnings, and last any doubt about a fix.
func (r Run) Cautions() []string {
	if unconfirmed, ok := r.Outcome.(UnconfirmedFix); ok {
		return append(slices.Clone(r.Warnings), unconfirmed.Doubt.Error())
	}
	return r.Warnings
}

// Errors returns the errors in a page's console, or the end of a container's standard error.
// They may show what no rule has: that a fix is none.
func (r Run) Errors() (lines []string) {
	for _, message := range r.Console {
		lines = append(lines, finding.LastLines("console error: "+message)...)
	}
	for _, line := range finding.LastLines(r.StderrTail) {
		lines = append(lines, "stderr: "+line)
	}
	return lines
}

// PageSays returns the lines in which a page explains itself. A container has none.
func (r Run) PageSays() []string {
	if r.Page == nil {
		return nil
	}
	if r.Output() == "" {
		return r.Errors()
	}
	return slices.Concat(finding.LastLines("the page says: "+r.Output()), r.Errors())
}

// PageReport returns the report of a page that has settled, as JSON, or nil.
func (r Run) PageReport() ([]byte, error) {
	if _, hasFailed := r.Outcome.(NoVerdict); hasFailed || r.Page == nil {
		return nil, nil
	}
	return document.Marshal(r.Page)
}

// Log returns all that is kept of what the build and the program, or the page, have said.
func (r Run) Log() string {
	var log strings.Builder
	log.WriteString(r.BuildLog + r.Stdout + r.StderrTail)
	for _, message := range r.Console {
		log.WriteString("console error: " + message + "\n")
	}
	report, _ := r.PageReport() // the log does without one that cannot be written
	log.Write(report)
	return log.String()
}
