package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// A Build says what to build.
type Build struct {
	Context
	Name    string // of the image, without a tag. It stays as Name:latest, which keeps its layers in the cache.
	Pull    string
	NoCache bool
	Labels  []string // each is KEY=VALUE
}

// Build builds an image, and returns a reference that only this run
// has, with the end of the log. The caller passes the reference to [Engine.Untag] when it is done.
//
// Another run may move Name:latest, and the ID in --iidfile is not one that every store takes.
func (e Engine) Build(ctx context.Context, b Build) (image, log string, err error) {
	scratch, err := process.TempDir(os.TempDir())
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Dir(b.Dockerfile)
	if len(b.Omit) > 0 { // no way to name what is left out works with every builder
		dir = filepath.Join(scratch, "context")
		err = b.copyTo(dir)
	}
	file := "./" + filepath.Base(b.Dockerfile) // Podman would split a whole path at its commas
	if spelt := e.withShellSpeltOut(b.Dockerfile); spelt != nil && err == nil {
		file = filepath.Join(scratch, "Dockerfile")
		err = os.WriteFile(file, spelt, 0o666)
	}
	if err != nil {
		return "", "", err
	}
	image = b.Name + ":run-" + strings.ToLower(rand.Text())
	args := []string{"build", "--force-rm", "--tag", b.Name + ":latest", "--tag", image, "--file", file}
	for _, label := range b.Labels {
		args = append(args, "--label", label)
	}
	if b.NoCache {
		args = append(args, "--no-cache")
	}
	args = append(append(args, e.buildOptions(ctx, b.Pull)...), ".")
	var said tail
	cmd := e.command(ctx, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &said, &said
	// With an attestation, the image is pushed as an index that no other platform can pull.
	cmd.Env = append(cmd.Environ(), "BUILDX_NO_DEFAULT_ATTESTATIONS=1")
	if e.podmanClient {
		cmd.Cancel = func() error { return failBuild(cmd) }
	}
	if err := launch(cmd); err != nil {
		return "", said.String(), cmp.Or(context.Cause(ctx), fmt.Errorf("the build failed: %s", cmp.Or(lastLines(said.String()), err.Error())))
	}
	if err := e.checkShell(ctx, image); err != nil {
		e.Untag(ctx, image)
		return "", said.String(), err
	}
	return image, said.String(), nil
}

// buildOptions returns those in which the engines differ.
func (e Engine) buildOptions(ctx context.Context, pull string) (options []string) {
	if e.podmanClient {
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
	if help, _ := e.output(ctx, "build", "--help"); bytes.Contains(help, []byte("--load")) {
		options = append(options, "--load")
	}
	return options
}

// Untag removes a reference that [Engine.Build] has returned, also after an interrupt.
func (e Engine) Untag(ctx context.Context, image string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	_, _ = e.output(ctx, "rmi", image) // a tag that stays does no harm
}

// failBuild ends a build of Podman's. Interrupted, it would leave the step that it
// is in running. So this ends the step, and the build fails and cleans up by itself.
func failBuild(cmd *exec.Cmd) error {
	for range 20 {
		if errors.Is(cmd.Process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			return nil
		}
		process.EndInGroup(cmd, "buildah-oci-runtime")
		time.Sleep(100 * time.Millisecond)
	}
	return cmd.Process.Signal(os.Interrupt) // it is in no step, as during a pull
}
