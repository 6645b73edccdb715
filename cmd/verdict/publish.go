package main

import (
	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/verdict/suite"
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
	var publish suite.Publish
	declareSuite(cmd).opts.Publish = &publish
	set := cmd.Flags()
	set.StringArrayVar(&publish.Tags, "tag", nil, "push as `TAG`; repeatable, and the snapshot names the first")
	set.StringVar(&publish.Prefix, "image-prefix", "",
		"the `TEXT` before the slug in an image's name (default: image_prefix, else ghcr.io/OWNER/NAME-)")
	set.StringArrayVar(&publish.Labels, "label", nil, "give each image the label `KEY=VALUE` too; repeatable")
	set.BoolVar(&publish.NoPush, "no-push", false, "push nothing, and record the local image's ID")
	return cmd
}
