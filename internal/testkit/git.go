package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Git runs Git in dir, as a user with a name, and returns what it has printed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	as := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
	return strings.TrimSpace(Run(t, dir, 0, exec.Command(Need(t, "git"), append(as, args...)...)).Stdout)
}

// Commit commits all that Git does not ignore in dir, which becomes a checkout if it is none. It returns the commit.
func Commit(t testing.TB, dir string) string {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		Git(t, dir, "init", "--initial-branch=main")
	}
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--allow-empty", "--message=a change")
	return Git(t, dir, "rev-parse", "HEAD")
}
