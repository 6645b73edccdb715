package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/owner"
)

// removeTime bounds the removal of a container, which outlasts any time-out.
const removeTime = 30 * time.Second

// A Spec says what to run.
type Spec struct {
	Image string
	Pull  string   // the engine's --pull, or "" for its default
	Args  []string // more options for its create command
}

// A Result is the outcome of a program that started and ended by itself. With
// an error, it holds what was said until then.
type Result struct {
	ExitCode   int64
	Stdout     string
	StderrTail string
	ImageID    string
	Digest     string // of the image in its repository, else its ID
	Warnings   []string
}

// Run runs the image's default command. Any error means that there is no verdict.
//
// The engines' "run" exits with 125 to 127 for their own failures and for the
// program's alike, so this creates, starts and inspects in separate steps.
func (e Engine) Run(ctx context.Context, spec Spec) (result Result, err error) {
	if err := CheckImage(spec.Image); err != nil {
		return result, err
	}
	// The name is ours before the container exists, so even a create that is cut off can be undone.
	container := "verdict-" + strings.ToLower(rand.Text())
	// Output comes through the attached client. In a log, an endless one would fill the disk.
	args := []string{"create", "--name", container, "--label", ownerLabel + "=" + owner.Tag(), "--log-driver", "none"}
	if spec.Pull != "" {
		args = append(args, "--pull", spec.Pull)
	}
	var said tail
	out, err := e.outputWith(ctx, &said, append(append(args, spec.Args...), "--", spec.Image)...)
	if id := strings.Fields(string(out)); len(id) == 1 {
		container = id[0] // the user's options may have renamed it
	}
	if err != nil {
		_ = e.remove(ctx, container) // most likely there is none
		return result, fmt.Errorf("cannot get a container from %s: %w", spec.Image, err)
	}
	defer func() {
		if removeErr := e.remove(ctx, container); removeErr != nil {
			err = errors.Join(err, fmt.Errorf("the container %s is left: %w", container, removeErr))
		}
	}()
	result, err = e.start(ctx, container, spec.Image, said.String())
	result.Warnings = slices.Concat(warnings(said.String()), missingCommandWarnings(result))
	return result, err
}

type containerInfo struct {
	Image      string
	Config     struct{ Entrypoint, Cmd words }
	HostConfig struct{ Memory int64 }
	State      containerState
}

type containerState struct {
	Status, Error            string
	ExitCode                 int64
	OOMKilled, StoppedByUser bool
	StartedAt, FinishedAt    time.Time
}

// start runs a container. What the client said when it created that is left out of the program's standard error.
func (e Engine) start(ctx context.Context, container, image, createOutput string) (Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &head{stop: stop}, new(tail)
	filter := newPreamble(createOutput, stderr)
	clientCode, err := e.attach(ctx, container, stdout, filter)
	_ = filter.flush() // a tail takes anything
	result := Result{Stdout: validText(stdout.data), StderrTail: stderr.String()}
	if err != nil {
		return result, err
	}

	info, err := inspect[containerInfo](ctx, e, "container", container)
	state, said := info.State, LastLines(result.StderrTail)
	result.ExitCode = state.ExitCode
	switch {
	case err != nil:
		return result, err
	case state.OOMKilled && state.ExitCode != 0: // Docker sets it for the death of a child too
		return result, errors.New("the container was killed for lack of memory")
	case state.Status == "created" || state.Error != "":
		return result, fmt.Errorf("the program could not start: %s", cmp.Or(said, state.Error))
	case state.Status != "exited" && state.Status != "stopped", int64(clientCode) != state.ExitCode:
		return result, fmt.Errorf("%s lost the container while it was %s: %s", e.Name, state.Status, cmp.Or(said, "no reason given"))
	case e.wasStopped(ctx, container, state):
		return result, fmt.Errorf("the container was stopped from outside (exit code %d)", state.ExitCode)
	case state.ExitCode == sigkill && info.HostConfig.Memory > 0: // Podman on cgroups v1 never sets OOMKilled
		return result, errors.New("the container was killed under a memory limit, most likely for lack of memory")
	}
	if err := neverRan(result); err != nil {
		return result, err
	}
	if result.ExitCode == 0 && result.Stdout+result.StderrTail == "" && isBareInterpreter(slices.Concat(info.Config.Entrypoint, info.Config.Cmd)) {
		return result, errNoCommand
	}
	result.ImageID = "sha256:" + strings.TrimPrefix(info.Image, "sha256:") // Podman leaves the prefix out
	result.Digest = cmp.Or(e.digest(ctx, info.Image, image), result.ImageID)
	return result, context.Cause(ctx)
}

// attach starts the container, and returns the client's exit code once it has ended.
func (e Engine) attach(ctx context.Context, container string, stdout, stderr io.Writer) (int, error) {
	// Podman's monitor may drop a file called "oom" where it was started.
	dir, err := owner.TempDir(os.TempDir())
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// The client's warnings would be taken for the program's standard error.
	cmd := e.command(ctx, "--log-level=error", "start", "--attach", container)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, stdout, stderr

	// A client that is killed while it starts the container strands the runtime's
	// processes. So kill the container, as soon as it runs, and the client ends by itself.
	attached, detached := context.WithCancel(context.WithoutCancel(ctx))
	var killer sync.WaitGroup
	cmd.Cancel = func() error {
		killer.Go(func() {
			for attached.Err() == nil && e.kill(attached, container) != nil {
				time.Sleep(50 * time.Millisecond)
			}
		})
		return nil
	}
	err = cmd.Run()
	detached()
	killer.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	return cmd.ProcessState.ExitCode(), cmp.Or(context.Cause(ctx), err)
}

func (e Engine) kill(ctx context.Context, container string) error {
	_, err := e.output(ctx, "kill", container)
	return err
}

// remove ends the container and removes it with its anonymous volumes.
func (e Engine) remove(ctx context.Context, container string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	// Podman's "rm --force" would first wait 10 s for the program to stop.
	_ = e.kill(ctx, container) // fails if it has ended
	_, err := e.output(ctx, "rm", "--force", "--volumes", container)
	return err
}
