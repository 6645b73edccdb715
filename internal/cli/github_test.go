package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestStepSummaryEndsAtALineWithinTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary.md")
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	line := strings.Repeat("x", 999) + "\n"
	cli.StepSummary(new(cobra.Command), strings.Repeat(line, 2000))
	kept, isCut := strings.CutSuffix(testkit.Read(t, path), "\nThe rest is left out.\n")
	testkit.Equal(t, true, isCut)
	testkit.Equal(t, 1024*len(line), len(kept))
}
