package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/output"
	"github.com/vivarium-tools/genindex/internal/report"
	"github.com/vivarium-tools/genindex/internal/tree"
)

func newRootCommand() *cobra.Command {
	var f flags
	var stdout bool
	cmd := &cobra.Command{
		Use:   "genindex",
		Short: "Build the index of a Vivarium catalogue",
		Long: `Build recipes.json and projects.json from the recipes under src/layer*_*.
If any input is invalid, nothing is written.

A flag beats genindex.toml at the root, which beats GITHUB_REPOSITORY and
GITHUB_REPOSITORY_OWNER.

Exit codes: 0 done, 1 invalid input or stale index, 2 could not do the job.`,
		Args: cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if stdout && f.format != report.Text {
				return errors.New("--stdout and --format " + string(f.format) + " both print on standard output; choose one")
			}
			b, err := newBuild(cmd, &f)
			if err != nil {
				return err
			}
			if stdout {
				return b.print()
			}
			return b.run(b.write, "nothing was written")
		},
	}
	f.declareBuild(cmd)
	cmd.Flags().BoolVar(&stdout, "stdout", false, "print recipes.json and write nothing")
	cmd.AddCommand(newCheckCommand(), newValidateCommand())
	return cmd
}

func (b *build) write(result *index.Result, pair output.Pair) error {
	written, err := pair.Write()
	if err != nil {
		return err
	}
	if len(written) == 0 {
		return b.succeedCurrent(result)
	}
	var names []string
	for _, f := range written {
		names = append(names, filepath.Base(f.Path))
	}
	return b.succeed(result.Findings, "%s; wrote %s in %s", counts(result), finding.Join(names, "and"), tree.Rel(b.workDir, b.outDir()))
}

func (b *build) print() error {
	result, _, err := b.generate(b.envRepo)
	if err != nil {
		return err
	}
	if !result.OK() {
		return b.fail(result.Findings, "there is no index to print")
	}
	if _, err := b.cmd.OutOrStdout().Write(result.Recipes); err != nil {
		return err
	}
	return b.succeed(result.Findings, "%s", counts(result))
}
