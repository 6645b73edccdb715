package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
)

func newStageCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "stage DIR",
		Short: "Lay the recipes out in a built site, where the index says they are",
		Long: `Copy each listed recipe to DIR/repro/<project>/<path>/, with its layer's shared
directories beside it, and write a page for each redirect. It removes its own
leftovers and nothing else. Nothing is copied if generating would fail.`,
		Args: cli.OneArg("the directory of the built site"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd, func(w *settings.Workspace) (finding.Result, error) {
				status := cli.NewStatus(cmd, !f.quiet)
				defer status.Close()
				return site.Stage(w, args[0], status.Set)
			})
		},
	}
	f.declareBuild(cmd)
	return cmd
}
