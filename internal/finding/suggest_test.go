package finding_test

import (
	"slices"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestNearest(t *testing.T) {
	known := []string{"abacus-42", "abacus-43", "box-1", "severity", "torn-counter", "tags"}
	for typed, want := range map[string]string{
		"zzzzzz": "", "x": "", "": "", "ab": "", "severity": "", "sevxxxxy": "",
		"bx-1": "box-1", "serverity": "severity", "Tags": "tags", "tag": "tags",
		"abacus-44": "abacus-42", "abacus43": "abacus-43",
		"torn": "torn-counter", "counter": "torn-counter",
	} {
		testkit.Equal(t, typed+": "+want, typed+": "+finding.Nearest(typed, slices.Values(known)))
	}
}
