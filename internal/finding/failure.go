package finding

import (
	"cmp"
	"errors"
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

// FailureOf returns any error as a failure whose cause fits. Our plain errors, like findings, read "cause; cure".
func FailureOf(err error) Failure {
	f, ok := errors.AsType[Failure](err)
	if found, isFinding := errors.AsType[Finding](err); isFinding {
		cause, cure := found.Cause, found.Cure
		if cure == "" {
			cause, cure, _ = strings.Cut(found.Message, "; ")
		}
		place := strings.TrimSuffix(fmt.Sprintf("%s:%d", found.Path, found.Line), ":0")
		f = Failure{Cause: place + ": " + cause, Cure: cmp.Or(cure, "mend that file")}
	} else if !ok {
		f.Cause, f.Cure, _ = strings.Cut(err.Error(), "; ")
	}
	first, _, _ := strings.Cut(f.Cause, "\n")
	if short := Cut(first, MaxCause); short != f.Cause {
		f.Cause, f.Evidence = short, append(LastLines(f.Cause), f.Evidence...)
	}
	return f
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
