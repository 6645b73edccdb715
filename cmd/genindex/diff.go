package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
)

func newDiffCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "diff BASE",
		Short: "Show what has changed since an earlier index, and fail on a lost URL",
		Long: `Compare an earlier recipes.json, or "-" for standard input, with what the tree
generates now. A Markdown table goes to standard output, or with --format github
to $GITHUB_STEP_SUMMARY. A URL that the site would no longer serve is an error.`,
		Example: "  git show origin/main:docs/site/public/api/recipes.json | genindex diff -",
		Args:    cli.OneArg(`an earlier recipes.json, or "-"`),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd, func(w *settings.Workspace) (finding.Result, error) {
				result, err := diff.Run(w, args[0], cmd.InOrStdin())
				if f.format == cli.GitHub && result.Output != nil {
					cli.StepSummary(cmd, string(result.Output))
				}
				if f.format != cli.Text {
					result.Output = nil
				}
				return result, err
			})
		},
	}
	f.declareBuild(cmd)
	return cmd
}
