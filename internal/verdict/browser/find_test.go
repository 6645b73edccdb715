//go:build linux

package browser

import (
	"slices"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestChromeIsPreferredAndEdgeIsFound(t *testing.T) {
	all := candidates()
	order := []int{slices.Index(all, "google-chrome"), slices.Index(all, "/opt/google/chrome/chrome"), slices.Index(all, "chromium"), slices.Index(all, "microsoft-edge")}
	testkit.Equal(t, true, order[0] == 0 && slices.IsSorted(order))
}
