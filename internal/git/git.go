// Package git asks Git about a working tree.
package git

import (
	"errors"
	"os/exec"
	"strings"
)

// Run runs Git in a directory, and returns what it has printed, without a last line end.
func Run(dir string, args ...string) (string, error) {
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Head returns the commit that is checked out in a directory.
func Head(dir string) (string, error) { return Run(dir, "rev-parse", "--verify", "HEAD") }
