package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

func newCaptureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture (--image REF | --slug SLUG [--image REF] | --manifest FILE [--build])",
		Short: "Run a reproduction of any layer and record its verdict",
		Long: `Run an image's default command and write a snapshot. Its exit code and its last
verdict line on standard error must agree: 0 with "verdict=reproduced", or 1 with
"verdict=unreproduced". A layer 1 slug or manifest is opened in a browser instead,
as by "verdict page".`,
		Args: cli.NoArgs,
	}
	var f flags
	var name target.Name
	var imageTag string
	f.declareRun(cmd)
	f.declareExpect(cmd, "the slug's or manifest's own, else reproduced")
	f.declareIndex(cmd)
	f.declareConfirm(cmd)
	f.declareEngine(cmd)
	f.declareBrowser(cmd)
	f.declareResult(cmd)
	set := cmd.Flags()
	set.StringVar(&name.Image, "image", "", "run the image `REF`")
	set.Var(once{&name.Slug}, "slug", "run the recipe `SLUG` from the index")
	set.StringVar(&name.Manifest, "manifest", "", "run what the manifest `FILE` declares")
	set.BoolVar(&name.Build, "build", false, "build the manifest's dockerfile, and run that in place of its image")
	set.StringVar(&imageTag, "image-tag", "", "record `TAG` as the snapshot's image_tag (default: the reference)")
	cmd.RunE = func(*cobra.Command, []string) error {
		name.Expect = f.expect
		r, err := f.finder().Resolve(cmd.Context(), name)
		r.ImageTag = cmp.Or(imageTag, r.ImageTag)
		switch {
		case err != nil:
			return err
		case r.Layer != 1 && f.screenshot != "":
			return errors.New("--screenshot needs a layer 1 target: a container has no page")
		case r.Layer == 3 && len(f.config.EngineArgs) == 0:
			return target.ErrReplay
		}
		return f.runOne(cmd, r.Target)
	}
	return cmd
}
