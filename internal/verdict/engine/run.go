package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// removeTime bounds the removal of a container, which outlasts any time-out.
const removeTime = 30 * time.Second

// A Spec says what to run.
type Spec struct {
	Image string
	Pull  string   // the engine's --pull, or "" for its default
	Args  []string // more options for its create command
	// Sought, if not nil, is looked for in all that the program prints, also in what [Result] has no room for.
	Sought *regexp.Regexp
}

// A Result is the outcome of a program that has started and ended. With
// an error, it holds what was said until then.
type Result struct {
	ExitCode   int64
	Stdout     string
	StderrTail string
	Remarks
	OutOfMemory bool // one of its processes was killed for that
	// ForeignArchitecture is that of the image, if it is not the machine's.
	ForeignArchitecture string

	ImageID  string
	Digest   string   // of the image in its repository, else its ID
	Warnings []string // the engine's own
}

// Run runs the image's default command. Any error means that there is no verdict.
//
// The engines' "run" exits with 125 to 127 for their own failures and for the
// program's alike, so this creates, starts and inspects in separate steps.
func (c Client) Run(ctx context.Context, spec Spec) (result Result, err error) {
	if err := CheckImage(spec.Image); err != nil {
		return result, err
	}
	// The name is ours before the container exists, so even a create that is cut off can be undone.
	container := "verdict-" + strings.ToLower(rand.Text())
	// Output comes through the attached client. In a log, an endless one would fill the disk.
	args := []string{"create", "--name", container, "--label", ownLabel(), "--log-driver", "none"}
	if spec.Pull != "" {
		args = append(args, "--pull", spec.Pull)
	}
	args = slices.Concat(args, spec.Args, []string{"--", spec.Image})
	var said tail
	out, err := c.outputWith(ctx, &said, args...)
	if id := strings.Fields(string(out)); len(id) == 1 {
		container = id[0] // the user's options may have renamed it
	}
	if err != nil {
		_ = c.remove(ctx, container) // most likely there is none
		return result, unlessEnded(ctx, finding.Fail("cannot get a container from "+spec.Image, "", err.Error()))
	}
	result, err = c.start(ctx, container, spec, said.String())
	result.Warnings = warnings(said.String())
	if removeErr := c.remove(ctx, container); removeErr != nil && err == nil {
		err = finding.Fail("the container "+container+" is left", "remove it", removeErr.Error())
	}
	return result, err
}

// unlessEnded returns why ctx has ended, if it has, since that explains the failure. Otherwise it returns the failure.
func unlessEnded(ctx context.Context, failure error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return failure
}

type containerInfo struct {
	Image string
	State struct {
		Status, Error string
		ExitCode      int64
		OOMKilled     bool
	}
}

// start runs a container. What the client said when it created that is left out of the program's standard error.
func (c Client) start(ctx context.Context, container string, spec Spec, createOutput string) (Result, error) {
	dir, err := process.TempDir(os.TempDir())
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout := &head{stop: stop}
	stderr := new(tail)
	remarks := &remarkReader{sought: spec.Sought}
	filter := newPreamble(createOutput, io.MultiWriter(stderr, remarks))
	clientCode, err := c.attach(ctx, container, dir, stdout, filter)
	_ = filter.flush() // neither writer fails
	result := Result{Stdout: safeText(stdout.data), StderrTail: stderr.String(), Remarks: remarks.finish()}
	if spec.Sought != nil && spec.Sought.Match(stdout.data) {
		result.HasSought = true
	}
	if err != nil {
		return result, err
	}

	info, err := inspect[containerInfo](ctx, c, "container", container)
	if err != nil {
		return result, err
	}
	image := c.inspectImage(ctx, info.Image)
	if c.architecture != "" && image.Architecture != c.architecture {
		result.ForeignArchitecture = image.Architecture
	}
	state := info.State
	hasEnded := state.Status == "exited" || state.Status == "stopped"
	if state.Status == "created" || state.Error != "" {
		return result, result.failedToRun("the program could not start", "", cmp.Or(result.StderrTail, state.Error))
	} else if !hasEnded || int64(clientCode) != state.ExitCode {
		cause := c.Name + " lost the container while it was " + state.Status
		return result, finding.Fail(cause, "try again, as with --retries", result.StderrTail)
	}
	// On cgroups v1 Podman never sets OOMKilled, but its monitor drops this file where the client was started.
	result.OutOfMemory = state.OOMKilled || disk.Exists(dir, "oom")
	result.ExitCode = state.ExitCode
	result.ImageID = "sha256:" + strings.TrimPrefix(info.Image, "sha256:") // Podman leaves the prefix out
	result.Digest = cmp.Or(pickDigest(image.RepoDigests, spec.Image), result.ImageID)
	return result, context.Cause(ctx)
}

// attach starts the container from the directory dir, and returns the client's exit code once it has ended.
func (c Client) attach(ctx context.Context, container, dir string, stdout, stderr io.Writer) (int, error) {
	// The client's warnings would be taken for the program's standard error.
	cmd := c.command(ctx, "--log-level=error", "start", "--attach", container)
	cmd.Dir = dir
	cmd.Stdout = stdout
	cmd.Stderr = stderr

	// A client that is killed while it starts the container strands the runtime's
	// processes. So kill the container, as soon as it runs, and the client ends by itself.
	attached, detached := context.WithCancel(context.WithoutCancel(ctx))
	var killer sync.WaitGroup
	cmd.Cancel = func() error {
		killer.Go(func() {
			for attached.Err() == nil && c.kill(attached, container) != nil {
				time.Sleep(50 * time.Millisecond)
			}
		})
		return nil
	}
	err := launch(cmd)
	detached()
	killer.Wait()
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.ExitCode(), context.Cause(ctx)
	}
	return 0, unlessEnded(ctx, err)
}

func (c Client) kill(ctx context.Context, container string) error {
	_, err := c.output(ctx, "kill", container)
	return err
}

// remove ends the container and removes it with its anonymous volumes.
func (c Client) remove(ctx context.Context, container string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	// Podman's "rm --force" would first wait 10 s for the program to stop.
	_ = c.kill(ctx, container) // fails if it has ended
	_, err := c.output(ctx, "rm", "--force", "--volumes", container)
	return err
}
