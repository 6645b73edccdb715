package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/pipeline"
)

func newRootCommand() *cobra.Command {
	var f flags
	var stdout bool
	cmd := &cobra.Command{
		Use:   "genindex",
		Short: "Build the index of a Vivarium catalogue",
		Long: `Build recipes.json and projects.json from the recipes under src/layer*_*.
If any input is invalid, nothing is written.

A flag beats GENINDEX_REPO, which beats genindex.toml at the root, which beats
GITHUB_REPOSITORY and GITHUB_REPOSITORY_OWNER.

Exit codes: 0 done, 1 invalid input or stale index, 2 could not do the job.`,
		Args: cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if stdout && f.format != cli.Text {
				return errors.New("--stdout and --format " + string(f.format) + " both print on standard output; choose one")
			}
			if stdout {
				return f.run(cmd, func(w *settings.Workspace) (pipeline.Result, error) {
					result, err := pipeline.Print(w)
					if cli.IsTerminal(cmd.OutOrStdout()) {
						result.Output = []byte(finding.EscapeLines(string(result.Output)))
					}
					return result, err
				})
			}
			return f.run(cmd, pipeline.Generate)
		},
	}
	f.declareBuild(cmd)
	cmd.Flags().BoolVar(&stdout, "stdout", false, "print recipes.json and write nothing")
	cmd.AddCommand(newNewCommand(), newCheckCommand(), newValidateCommand(), newLintCommand(), newStageCommand(), newDiffCommand())
	return cmd
}
