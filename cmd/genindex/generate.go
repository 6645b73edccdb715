package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/output"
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
				return errors.New("--stdout and --format " + string(f.format) +
					" both print on standard output; choose one")
			}
			if !stdout {
				return f.run(cmd, generateAnd(output.Write))
			}
			f.escapeOutput = cli.IsTerminal(cmd.OutOrStdout())
			return f.run(cmd, generateAnd(output.Print))
		},
	}
	f.declareBuild(cmd)
	cmd.Flags().BoolVar(&stdout, "stdout", false, "print recipes.json and write nothing")
	cmd.AddCommand(newNewCommand(), newCheckCommand(), newValidateCommand(), newLintCommand(), newStageCommand(),
		newSiteCommand(), newDiffCommand())
	return cmd
}

// generateAnd returns the work of building the index, and of handing it to finish.
func generateAnd(finish func(*settings.Workspace, *index.Result) (finding.Result, error)) work {
	return func(w *settings.Workspace) (finding.Result, error) {
		opts, err := w.IndexOptions()
		if err != nil {
			return finding.Result{}, err
		}
		built, err := index.Generate(w.FS, opts)
		if err != nil {
			return finding.Result{}, err
		}
		return finish(w, built)
	}
}
