package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/genindex/scaffold"
)

func newNewCommand() *cobra.Command {
	f := flags{Flags: settings.Flags{MayBeEmpty: true}}
	var q scaffold.Request
	cmd := &cobra.Command{
		Use:   "new ISSUE --layer N",
		Short: "Start a recipe from its layer's template",
		Long: `Copy the layer's _template, or a small one of genindex's own, fill in its
placeholders, and list what is left to do. ISSUE is an issue's URL, owner/repo#123,
or a slug for a bug with no issue. With --root naming an empty directory, this
starts a new catalogue. Nothing is overwritten, and nothing is downloaded.`,
		Example: "  genindex new https://github.com/nodejs/node/issues/70000 --layer 2 --base node:26-slim",
		Args:    cli.OneArg("an issue's URL, owner/repo#123 or a slug"),
		RunE: func(cmd *cobra.Command, args []string) error {
			q.Issue = args[0]
			return f.run(cmd, q.Run)
		},
	}
	f.declareCommon(cmd)
	set := cmd.Flags()
	set.IntVar(&q.Layer, "layer", 0, "the layer `N`: 1 for a page, 2 for a container, 3 for a replay")
	set.StringVar(&q.Slug, "slug", "", "the recipe's `SLUG` (default: the repository's name and the number)")
	set.StringVar(&q.Title, "title", "", "the recipe's `TITLE` (default: owner/repo#123)")
	set.StringVar(&q.Base, "base", "", "the `IMAGE` that its Dockerfile builds on")
	return cmd
}
