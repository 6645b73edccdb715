package engine

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// Remarks are the lines of standard error that a verdict depends on.
type Remarks struct {
	Claim          contract.Verdict // of the last verdict line, or ""
	MissingCommand string           // the first line in which a shell says that it found no such command, or ""
	HasSought      bool             // the output has what [Spec] seeks
}

var (
	verdictLine = regexp.MustCompile(`^verdict=(reproduced|unreproduced)(\s|$)`)
	// A shell starts with its name, or with a place in its script. A program's own "key: not found" has neither.
	missingCommand = regexp.MustCompile(`: command not found` +
		`|(\b[a-z]{0,2}sh|: (line )?\d+|\[\d+\]): .+: (inaccessible or |cannot execute: required file )?not found` +
		`|(\bbash|: line \d+): \S*/[^\s:]*: No such file or directory`)
)

// A remarkReader finds the remarks in a standard error of any length, as that is written.
type remarkReader struct {
	Remarks
	sought *regexp.Regexp // or nil
	line   []byte         // so far
	isRest bool           // of a line that was too long to be held
}

func (r *remarkReader) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		r.line = append(r.line, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			r.readLine()
			r.line = r.line[:0]
			r.isRest = false
		} else if len(r.line) > 2*maxTail {
			r.readLine()
			r.line = bytes.Clone(r.line[len(r.line)-maxTail:]) // a message may have begun in it
			r.isRest = true
		}
	}
	return len(p), nil
}

// finish returns the remarks of a stream that has ended, perhaps in the middle of a line.
func (r *remarkReader) finish() Remarks {
	r.readLine()
	return r.Remarks
}

func (r *remarkReader) readLine() {
	if r.sought != nil && !r.HasSought {
		r.HasSought = r.sought.Match(r.line)
	}
	if m := verdictLine.FindSubmatch(r.line); m != nil && !r.isRest {
		r.Claim = contract.Verdict(m[1])
	} else if r.MissingCommand == "" && bytes.Contains(r.line, []byte(": ")) && missingCommand.Match(r.line) {
		r.MissingCommand = fmt.Sprintf("%.500s", safeText(bytes.TrimSpace(r.line)))
	}
}
