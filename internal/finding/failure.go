package finding

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Failure says why something has gone wrong, in the parts that a person needs in order to act.
type Failure struct {
	Cause    string   `json:"cause"` // one line, which names files by their paths in the tree
	Cure     string   `json:"cure"`  // the likeliest one, or ""
	Evidence []string `json:"evidence"`
}

// The most characters in a cause, and the most lines that are kept of a program's output.
const (
	MaxCause    = 120
	maxEvidence = 12
)

// Fail returns a failure whose evidence is the end of what a program has said.
func Fail(cause, cure, said string) Failure { return Failure{cause, cure, LastLines(said)} }

// LastLines returns the lines at the end of a text, as far as anyone would read them.
func LastLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, Cut(strings.TrimRight(line, "\r\n"), 500))
	}
	return lines[max(len(lines)-maxEvidence, 0):]
}

// FailureOf returns any error as a failure whose cause fits. Only a [Failure] and a [Finding] have a cure.
func FailureOf(err error) Failure {
	f := partsOf(err)
	firstLine, _, _ := strings.Cut(f.Cause, "\n")
	if short := Cut(firstLine, MaxCause); short != f.Cause {
		f.Evidence = append(LastLines(f.Cause), f.Evidence...)
		f.Cause = short
	}
	return f
}

// Prefixed returns err as a failure whose cause starts with more words, such as "cannot download it: ".
// Wrapping it with %w would hide its cure and its evidence.
func Prefixed(prefix string, err error) Failure {
	f := partsOf(err)
	f.Cause = prefix + f.Cause
	return f
}

func partsOf(err error) Failure {
	switch err := err.(type) { //nolint:errorlint // an error that wraps one of these says more than that does
	case Failure:
		return err
	case Finding:
		place := err.Path
		if err.Line > 0 {
			place += fmt.Sprint(":", err.Line)
		}
		return Failure{Cause: place + ": " + err.Cause, Cure: err.Cure}
	}
	return Failure{Cause: err.Error()}
}

// Error returns the cause and the cure as one line.
func (f Failure) Error() string {
	if f.Cure == "" {
		return f.Cause
	}
	return f.Cause + "; " + f.Cure
}

// Advice returns the cure as a sentence starts.
func (f Failure) Advice() string {
	_, size := utf8.DecodeRuneInString(f.Cure)
	return strings.ToUpper(f.Cure[:size]) + f.Cure[size:]
}

// Indent returns lines as they stand below a cause on a terminal, or in the log of a job.
func Indent(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") { // GitHub's runner would obey it
			line = "|" + line
		}
		if line != "" {
			b.WriteString(EscapeLines("  "+line) + "\n")
		}
	}
	return b.String()
}

// Cut returns at most so many characters of s, the last of which then shows that there were more.
func Cut(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	return fmt.Sprintf("%.*s…", most-1, s)
}
