package testkit

import (
	"strings"
	"testing"
)

// Example returns the first fenced block of a manual page that is in the given
// language and holds part.
func Example(t testing.TB, page, language, part string) string {
	t.Helper()
	for _, rest := range strings.Split(Read(t, Repo(page)), "```"+language+"\n")[1:] {
		if block, _, _ := strings.Cut(rest, "```"); strings.Contains(block, part) {
			return block
		}
	}
	t.Fatalf("%s has no %s example with %q", page, language, part)
	return ""
}
