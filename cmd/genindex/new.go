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
		Use:        "new ISSUE --layer N",
		Short:      "Start a recipe, or a whole catalogue",
		SuggestFor: []string{"init", "add", "create"},
		Long: `Copy the layer's _template, or a small one of genindex's own, fill in its
placeholders, and list what is left to do. ISSUE is an issue's URL, owner/repo#123,
or a slug for a bug with no issue. In an empty directory, and given --repo, this
starts a new catalogue. Nothing is overwritten, and nothing is downloaded.`,
		Example: `  genindex new https://github.com/nodejs/node/issues/70000 --layer 2 --base node:26-slim
  genindex new lark-parser/lark#1585 --layer 2 --package pypi:lark@1.3.1 --repo example/bugs`,
		Args: cli.OneArg("an issue's URL, owner/repo#123 or a slug"),
		RunE: func(cmd *cobra.Command, args []string) error {
			q.Issue = args[0]
			q.Flags = cli.Given(cmd, "root")
			return f.run(cmd, q.Run)
		},
	}
	f.declareCommon(cmd)
	set := cmd.Flags()
	set.IntVar(&q.Layer, "layer", 0, "the layer `N`: 1 for a page, 2 for a container, 3 for a replay")
	set.StringVar(&q.Slug, "slug", "", "the recipe's `SLUG` (default: the repository's name and the number)")
	set.StringVar(&q.Title, "title", "", "the recipe's `TITLE` (default: owner/repo#123)")
	set.StringVar(&q.Base, "base", "", "the `IMAGE` that its Dockerfile builds on")
	set.StringVar(&q.Package, "package", "", "install `RELEASE` of a package: npm:NAME@VERSION or pypi:NAME@VERSION")
	set.StringVar(&f.Repo, "repo", "", "the repository of a new catalogue, as `OWNER/NAME`")
	return cmd
}
