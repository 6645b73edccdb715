package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/output"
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
			f.escapeOutput = cli.IsShown(cmd.OutOrStdout())
			return f.run(cmd, generateAnd(func(w *settings.Workspace, built *index.Result) (finding.Result, error) {
				given := cli.Given(cmd,
					"root", "out", "repo", "pages-url", "source-url", "exclude", "override", "strict")
				// The command that mends the files must not stop at a warning.
				given = slices.DeleteFunc(given, func(word string) bool { return word == "--strict" })
				fix := strings.Join(append([]string{cmd.Root().Name()}, given...), " ")
				return output.Check(w, built, fix, f.format == cli.Text)
			}))
		},
	}
	f.declareBuild(cmd)
	return cmd
}
