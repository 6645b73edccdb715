package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
)

func newLintCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "lint [SLUG...]",
		Short: "Find what makes a valid index false",
		Long: `Report all that generating, "genindex validate" and "genindex stage" would.
With slugs, or the directories of recipes, report on those only. Nothing is written.

It also checks that:
` + lint.Help(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd, func(w *settings.Workspace) (finding.Result, error) { return lint.Run(w, args) })
		},
	}
	f.declareBuild(cmd)
	return cmd
}
