package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Status is a line of progress on a terminal, which is redrawn in place. Where
// standard error is no terminal it shows nothing. It is safe for concurrent use.
type Status struct {
	cmd  *cobra.Command
	stop func()

	mu          sync.Mutex
	line, drawn string
}

// NewStatus starts a status, which must be closed. Quick work is over before it first shows.
func NewStatus(cmd *cobra.Command, wanted bool) *Status {
	s := &Status{cmd: cmd, stop: func() {}}
	if !wanted || !IsTerminal(cmd.ErrOrStderr()) {
		return s
	}
	done := make(chan struct{})
	var painter sync.WaitGroup
	s.stop = func() {
		close(done)
		painter.Wait()
	}
	painter.Go(func() {
		start := time.Now()
		ticks := time.Tick(250 * time.Millisecond)
		for {
			select {
			case <-done:
				return
			case <-ticks:
				s.mu.Lock()
				s.draw(fmt.Sprintf("[%v] %s", time.Since(start).Truncate(time.Second), finding.Escape(s.line)))
				s.mu.Unlock()
			}
		}
	})
	return s
}

// Set changes the line.
func (s *Status) Set(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.line = line
}

// Say prints a line that stays, above the status.
func (s *Status) Say(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.draw("")
	Say(s.cmd, "%s", line)
}

// Close takes the status off the screen.
func (s *Status) Close() {
	s.stop()
	s.draw("")
}

// draw needs no escape sequence, so that it works on any terminal. A line that wrapped could not be redrawn.
func (s *Status) draw(line string) {
	if line == s.drawn {
		return
	}
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || width <= 0 {
		width = 80
	}
	s.drawn = line
	s.cmd.PrintErrf("\r%-*.*s\r", width-1, width-1, line)
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// IsShown reports whether what goes to a stream is put before a person as it
// is: on a terminal, or in the log of a GitHub job.
func IsShown(w io.Writer) bool { return IsTerminal(w) || OnGitHub() }
