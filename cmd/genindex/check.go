package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/pipeline"
)

func newCheckCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Fail unless the committed index is current",
		Long: `Pass exactly when genindex, with the same settings, would succeed and change
nothing. Otherwise say what differs, and print a diff for "git apply".
Nothing is written.`,
		Args: cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.run(cmd, func(w *settings.Workspace) (pipeline.Result, error) {
				result, err := pipeline.Check(w, fixCommand(cmd), f.format == cli.Text)
				if cli.IsShown(cmd.OutOrStdout()) {
					result.Output = []byte(finding.EscapeLines(string(result.Output)))
				}
				return result, err
			})
		},
	}
	f.declareBuild(cmd)
	return cmd
}
