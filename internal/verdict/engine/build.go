package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// A Build says what to build.
type Build struct {
	Context builddir.Dir
	Name    string // of the image, without a tag. Unless it is a trial, it stays as Name:latest, for the cache.
	Pull    string
	NoCache bool
	Labels  []string // each is KEY=VALUE
	Args    []string // for ARG instructions; each is KEY=VALUE
}

// Build builds an image, and returns a reference that only this run
// has, with the end of the log. The caller passes the reference to [Client.Untag] when it is done.
//
// Another run may move Name:latest, and the ID in --iidfile is not one that every store takes.
func (c Client) Build(ctx context.Context, b Build) (image, log string, err error) {
	scratch, err := process.TempDir(os.TempDir())
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	dir, file, err := c.layOut(b.Context, scratch)
	if err != nil {
		return "", "", err
	}
	image = b.Name + ":run-" + strings.ToLower(rand.Text())
	args := []string{"build", "--force-rm", "--tag", image, "--file", file}
	if !b.Context.IsTrial() {
		args = append(args, "--tag", b.Name+":latest")
	}
	for _, label := range b.Labels {
		args = append(args, "--label", label)
	}
	for _, arg := range b.Args {
		args = append(args, "--build-arg", arg)
	}
	if b.NoCache {
		args = append(args, "--no-cache")
	}
	args = slices.Concat(args, c.buildOptions(ctx, b.Pull), []string{"."})
	log, err = c.launchBuild(ctx, dir, args)
	if err != nil {
		// There is no cure, since the fault may be a step's, the network's or a registry's.
		failure := finding.Fail(b.Context.Shown+" does not build", "", cmp.Or(log, err.Error()))
		return "", log, unlessEnded(ctx, failure)
	}
	if err := c.checkShell(ctx, image); err != nil {
		c.Untag(ctx, image)
		return "", log, err
	}
	return image, log, nil
}

// layOut returns the directory to build in, and the Dockerfile as the client is to be told it.
// What differs from the originals is written into scratch.
func (c Client) layOut(from builddir.Dir, scratch string) (dir, file string, err error) {
	dir = from.Path()
	if !from.IsAsOnDisk() { // no way to name what is left out works with every builder
		dir = filepath.Join(scratch, "context")
		if err := from.CopyTo(dir); err != nil {
			return "", "", err
		}
	}
	name, adapted := filepath.Base(from.Dockerfile), c.adapt(from)
	if adapted == nil {
		return dir, "./" + name, nil // Podman would split a whole path at its commas
	}
	// An engine looks for some of its ignore files beside the Dockerfile.
	var files []disk.File
	for _, ignoreFile := range from.IgnoreFiles() {
		if rules, err := os.ReadFile(filepath.Join(dir, ignoreFile)); err == nil {
			files = append(files, disk.File{Path: filepath.Join(scratch, "adapted", ignoreFile), Data: rules})
		}
	}
	file = filepath.Join(scratch, "adapted", name)
	return dir, file, disk.Write(append(files, disk.File{Path: file, Data: adapted})...)
}

// adapt returns what to build in place of a Dockerfile, or nil.
func (c Client) adapt(from builddir.Dir) []byte {
	text := from.ReadDockerfile()
	changes := dockerfile.Changes{SpellOutShell: c.podmanServer}
	if from.IsTrial() {
		changes.Label = ownLabel()
	}
	if adapted := changes.Apply(text); adapted != nil || !from.IsTrial() {
		return adapted
	}
	return text
}

// buildOptions returns those in which the engines differ.
func (c Client) buildOptions(ctx context.Context, pull string) (options []string) {
	if c.podmanClient {
		options = append(options, "--format=docker") // an OCI image has no place for SHELL, so RUN would ignore it
		if pull != "" {
			options = append(options, "--pull="+pull)
		}
		return options
	}
	if pull == "always" { // all that Docker can say
		options = append(options, "--pull")
	}
	// A builder of buildx other than the daemon's keeps its result to itself. The classic builder refuses the option.
	if help, _ := c.output(ctx, "build", "--help"); bytes.Contains(help, []byte("--load")) {
		options = append(options, "--load")
	}
	return options
}

// Untag removes a reference that [Client.Build] has returned, also after an interrupt.
func (c Client) Untag(ctx context.Context, image string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	_, _ = c.output(ctx, "rmi", image) // a tag that stays does no harm
}
