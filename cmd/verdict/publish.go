package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/publish"
)

func newPublishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish [SLUG|DIR...] --tag TAG",
		Short: "Build, run and push the images of layer 2, and write their snapshots",
		Long: `Build and run each layer 2 recipe. If that gives a verdict, push that very image
under each tag and then as "latest", and write verdict.json with the registry's
digest. Log in with the engine first.

Exit codes: 0 if every recipe was published, with either verdict; else 2.`,
	}
	var f flags
	var opts publish.Options
	f.declareTree(cmd, &opts.Collector, reportFiles)
	declareChoice(cmd, &opts.Choice, &opts.ChangedSince)
	set := cmd.Flags()
	set.StringArrayVar(&opts.Tags, "tag", nil, "push as `TAG`; repeatable, and the snapshot names the first")
	set.StringVar(&opts.Prefix, "image-prefix", "",
		"the `TEXT` before the slug in an image's name (default: image_prefix, else ghcr.io/OWNER/NAME-)")
	set.StringArrayVar(&opts.Labels, "label", nil, "give each image the label `KEY=VALUE` too; repeatable")
	set.BoolVar(&opts.NoPush, "no-push", false, "push nothing, and record the local image's ID")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		opts.Choice.Names = args
		return publishRecipes(cmd, &f, opts)
	}
	return cmd
}

func publishRecipes(cmd *cobra.Command, f *flags, opts publish.Options) error {
	s, err := f.openTree(cmd)
	if err != nil {
		return err
	}
	opts.Collector.Tell = s.show
	result, err := publish.Run(cmd.Context(), s.workspace, s.runner, opts)
	s.close()
	if err != nil {
		return err
	}
	if err := printReport(cmd, result, opts.Collector.Dir); err != nil {
		return err
	}
	format := cli.Text
	if cli.OnGitHub() {
		format = cli.GitHub
	}
	printer := cli.NewPrinter(cmd, format, s.workspace.Root, s.workspace.WorkDir)
	if err := printer.Print(publish.Surprises(result)); err != nil {
		return err
	}
	return result.Err
}
