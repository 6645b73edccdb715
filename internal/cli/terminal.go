package cli

import (
	"io"
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// IsShown reports whether what goes to a stream is put before a person as it
// is: on a terminal, or in the log of a GitHub job.
func IsShown(w io.Writer) bool { return IsTerminal(w) || OnGitHub() }
