package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
)

func newStageCommand() *cobra.Command {
	var f flags
	var staging stage.Request
	cmd := &cobra.Command{
		Use:   "stage DIR",
		Short: "Lay the recipes out in a built site, where the index says they are",
		Long: `Copy each listed recipe to DIR/repro/<project>/<path>/, with its layer's shared
directories beside it, and write a page for each redirect. What Git ignores is left
out, unless it is a build's product. What an earlier run has written, and has since
left the tree, is removed. Nothing is copied if generating would fail.`,
		Args: cli.OneArg("the directory of the built site"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd, func(w *settings.Workspace) (finding.Result, error) {
				status := cli.NewStatus(cmd, !f.quiet)
				defer status.Close()
				staging.Dir = args[0]
				staging.Progress = status.Set
				return staging.Run(w)
			})
		},
	}
	f.declareBuild(cmd)
	cmd.Flags().BoolVar(&staging.ListLeftOut, "list-left-out", false, "name each private file, and say why it is one")
	return cmd
}
