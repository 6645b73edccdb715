package runner

import (
	"regexp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// This file makes sure that a run on another release has really run that release. An edited pin does
// not show it: the pin may match only a comment, or a file that a lock file overrules.

// mentionOf matches a version as a word, or as the first numbers of a longer version.
// So 26 is in v26.3.0, but 6.1.1 is neither in 6.1.10 nor in 16.1.1. It returns nil for "".
func mentionOf(version string) *regexp.Regexp {
	if version == "" {
		return nil
	}
	before, after := `(?:^|[^0-9A-Za-z.]|(?:^|\D)\.)[vV]?`, `(?:$|[^0-9A-Za-z])`
	if strings.Contains(version, ".") { // it is no part of a word by chance, so go1.22 and 3.2.2p53 count
		before = `(?:^|[^0-9.]|(?:^|\D)\.)`
		after = `(?:$|\D)`
	}
	return regexp.MustCompile(before + regexp.QuoteMeta(version) + after)
}

// errUnnamed says that a place, such as "its output", lacks the release.
func errUnnamed(release, place, said string) error {
	return finding.Fail("the run does not name the release "+release+", so it may have run another",
		"print the version that was really loaded, in "+place, said)
}
