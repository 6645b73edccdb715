package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"
)

// StepSummary appends Markdown to the summary of a GitHub job, if this is one.
// The command's result does not depend on it, so a failure is only a warning.
func StepSummary(cmd *cobra.Command, markdown string) {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = f.WriteString(markdown)
		err = cmp.Or(err, f.Close())
	}
	if err != nil {
		Say(cmd, "warning: no step summary: %v", err)
	}
}
