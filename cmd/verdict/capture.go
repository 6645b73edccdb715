package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/engine"
	"github.com/vivarium-tools/genindex/internal/fetch"
	"github.com/vivarium-tools/genindex/internal/validate"
)

const replayPrivileges = "--engine-arg=--cap-add=SYS_PTRACE --engine-arg=--cap-add=PERFMON --engine-arg=--security-opt=seccomp=unconfined"

type capture struct {
	*job
	image, slug, manifest string
	imageTag, out         string
}

// A target is a reproduction to run. Its layer is 0 for a bare image.
type target struct {
	layer int
	contract.Table
}

func newCaptureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture (--image REF | --slug SLUG [--image REF] | --manifest FILE)",
		Short: "Run a reproduction of any layer and record its verdict",
		Long: `Run an image's default command and write a snapshot. Exit code 0 of the program
means "reproduced", and any other "unreproduced". A layer 1 slug or manifest is
opened in a browser instead, as by "verdict page".`,
		Args: cli.NoArgs,
	}
	c := &capture{job: newJob(cmd, "the slug's or manifest's own, else reproduced")}
	c.declareContainerFlags()
	c.declareBrowserFlags()
	set := cmd.Flags()
	set.StringVar(&c.image, "image", "", "run the image `REF`")
	set.StringVar(&c.slug, "slug", "", "run the recipe `SLUG` from the index")
	set.StringVar(&c.manifest, "manifest", "", "run what the manifest `FILE` declares")
	set.StringVar(&c.imageTag, "image-tag", "", "record `TAG` as the snapshot's image_tag (default: the reference)")
	set.StringVar(&c.out, "out", "", "write the result to `FILE` (default: standard output)")
	cmd.RunE = func(*cobra.Command, []string) error { return c.run() }
	return cmd
}

func (c *capture) run() error {
	t, err := c.target()
	if err != nil {
		return err
	}
	want := c.expectation(t.ExpectedVerdict)
	switch {
	case t.layer == 1 && c.image != "":
		return fmt.Errorf("%s is a layer 1 recipe, which runs in a browser; leave out --image", c.slug)
	case t.layer == 1 && !address.IsWeb(t.PageURL):
		return fmt.Errorf("the page_url must be an http or https URL, found %q", t.PageURL)
	case t.layer == 1:
		return c.readPage(t.PageURL, c.out, want)
	case c.screenshot != "":
		return errors.New("--screenshot needs a layer 1 target: a container has no page")
	case t.layer == 3 && len(c.engineArgs) == 0:
		return errors.New("layer 3 replays a recording, which needs privileges that only you can grant; if you trust the image, add " + replayPrivileges)
	}

	out, err := c.sink(c.out)
	if err != nil {
		return err
	}
	snapshot, data, err := c.runImage(t.Image, c.imageTag)
	if err != nil {
		return err
	}
	if err := out(data); err != nil {
		return err
	}
	if t.layer == 3 && snapshot.Verdict == contract.Unreproduced {
		c.say("warning: in layer 3, a replay that failed looks the same as a bug that is fixed; read stderr_tail")
	}
	return c.conclude(snapshot.Verdict, want, exitDetail(snapshot))
}

func (c *capture) target() (target, error) {
	switch {
	case c.manifest != "" && c.slug+c.image != "":
		return target{}, errors.New("--manifest names its own target; leave out --slug and --image")
	case c.manifest != "":
		var m contract.Manifest
		data, err := fetch.File(c.manifest, validate.Manifest.Limit)
		if err == nil {
			err = c.decode(validate.Manifest, c.manifest, data, &m)
		}
		if err != nil {
			return target{}, err
		}
		return target{m.Layer, m.Table()}, nil
	case c.slug != "":
		e, err := c.lookUp(c.slug)
		expected := contract.Verdict(e.ExpectedVerdict)
		if err == nil && expected != "" && !expected.Valid() && c.expect == "" {
			err = fmt.Errorf("the index expects %q of %s, which is no verdict; pass --expect", expected, c.slug)
		}
		image := cmp.Or(c.image, "ghcr.io/"+address.DefaultRepo+"-"+c.slug+":latest")
		return target{e.Layer, contract.Table{PageURL: e.PageURL, Image: image, ExpectedVerdict: expected}}, err
	case c.image != "":
		return target{Table: contract.Table{Image: c.image}}, nil
	}
	return target{}, errors.New("name a target with --image, --slug or --manifest")
}

// runImage runs an image, and returns its snapshot with the checked bytes of that.
func (j *job) runImage(image, tag string) (snapshot contract.Snapshot, data []byte, err error) {
	if err := engine.CheckImage(image); err != nil {
		return snapshot, nil, err
	}
	ctx, cancel := context.WithTimeoutCause(j.cmd.Context(), j.timeout, j.errTimeout())
	defer cancel()
	e, err := engine.Find(ctx, j.engine)
	if err != nil {
		return snapshot, nil, noVerdict(err)
	}
	j.engine = string(e) // the next image need not search
	j.say("running %s with %s, for at most %v", image, e, j.timeout)
	result, err := e.Run(ctx, engine.Spec{Image: image, Pull: j.pull, Args: j.engineArgs})
	if err = cmp.Or(err, context.Cause(j.cmd.Context())); err != nil {
		return snapshot, nil, noVerdict(err)
	}

	snapshot = contract.Snapshot{
		Contract:    contract.Version,
		Verdict:     contract.Unreproduced,
		ExitCode:    result.ExitCode,
		ImageTag:    cmp.Or(tag, image),
		ImageDigest: result.Digest,
		CapturedAt:  time.Now().UTC().Format(time.RFC3339),
		Stdout:      result.Stdout,
		StderrTail:  result.StderrTail,
	}
	if result.ExitCode == 0 {
		snapshot.Verdict = contract.Reproduced
	}
	if data, err = document.Marshal(snapshot); err == nil {
		_, err = j.check(validate.Snapshot, "the new snapshot", data)
	}
	return snapshot, data, err
}

func exitDetail(s contract.Snapshot) string { return fmt.Sprintf(" (exit code %d)", s.ExitCode) }
