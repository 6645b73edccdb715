package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
)

func newStageCommand() *cobra.Command {
	return staging(stage.Request{}, &cobra.Command{
		Use:   "stage DIR",
		Short: "Lay the recipes out in a site that something else has built",
		Long: `Copy each listed recipe to DIR/repro/<project>/<path>/, with its layer's shared
directories beside it, and write a page for each redirect. What Git ignores is left
out, unless it is a build's product. What an earlier run has written, and has since
left the tree, is removed. Nothing is copied if generating would fail.`,
	})
}

func newSiteCommand() *cobra.Command {
	return staging(stage.Request{IsWholeSite: true}, &cobra.Command{
		Use:   "site DIR",
		Short: "Build the catalogue's whole site",
		Long: `Do what "genindex stage" does, and add a home page, a page for each project, and
both index files under api/. A page that something else has put at such a path stays.`,
	})
}

// staging makes a command do the request in the directory that is its argument.
func staging(q stage.Request, cmd *cobra.Command) *cobra.Command {
	var f flags
	f.declareBuild(cmd)
	cmd.Flags().BoolVar(&q.ListLeftOut, "list-left-out", false, "name each private file, and say why it is one")
	cmd.Args = cli.OneArg("the directory of the site")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return f.run(cmd, func(w *settings.Workspace) (finding.Result, error) {
			status := cli.NewStatus(cmd, !f.quiet)
			defer status.Close()
			q.Dir = args[0]
			q.Progress = status.Set
			return q.Run(w)
		})
	}
	return cmd
}
