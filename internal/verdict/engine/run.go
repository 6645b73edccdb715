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
	"regexp"
	"strings"
	"sync"
	"time"
)

// removeTime bounds the removal of a container, which outlasts any time-out.
const removeTime = 30 * time.Second

// sigkill is the exit code of a program that was killed.
const sigkill = 128 + 9

// A Spec says what to run.
type Spec struct {
	Image string
	Pull  string   // the engine's --pull, or "" for its default
	Args  []string // more options for its create command
}

// A Result is the outcome of a program that started and ended by itself.
type Result struct {
	ExitCode   int64
	Stdout     string
	StderrTail string
	Digest     string // of the image, or ""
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
	args := []string{"create", "--name", container, "--log-driver", "none"}
	if spec.Pull != "" {
		args = append(args, "--pull", spec.Pull)
	}
	out, err := e.output(ctx, append(append(args, spec.Args...), "--", spec.Image)...)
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
	return e.start(ctx, container, spec.Image)
}

type containerInfo struct {
	Image      string
	HostConfig struct{ Memory int64 }
	State      struct {
		Status    string
		ExitCode  int64
		OOMKilled bool
		Error     string
	}
}

func (e Engine) start(ctx context.Context, container, image string) (Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout, stderr := &head{stop: stop}, new(tail)
	clientCode, err := e.attach(ctx, container, stdout, stderr)
	if err != nil {
		return Result{}, err
	}

	info, err := inspect[containerInfo](ctx, e, "container", container)
	state, said := info.State, stderr.lastLines()
	switch {
	case err != nil:
		return Result{}, err
	case state.OOMKilled:
		return Result{}, errors.New("the container was killed for lack of memory")
	case state.ExitCode == sigkill && info.HostConfig.Memory > 0: // Podman on cgroups v1 never sets OOMKilled
		return Result{}, errors.New("the container was killed under a memory limit, most likely for lack of memory")
	case state.Status == "created" || state.Error != "":
		return Result{}, fmt.Errorf("the program could not start: %s", cmp.Or(said, state.Error))
	case state.Status != "exited" && state.Status != "stopped", int64(clientCode) != state.ExitCode:
		return Result{}, fmt.Errorf("%s lost the container while it was %s: %s", e, state.Status, cmp.Or(said, "no reason given"))
	case state.ExitCode != 0 && len(stdout.data) == 0 && execFailure.Match(stderr.data):
		return Result{}, fmt.Errorf("the program could not start: %s; look for a CRLF shebang, a missing interpreter or the wrong architecture", said)
	}
	digest := e.digest(ctx, info.Image, image)
	return Result{ExitCode: state.ExitCode, Stdout: validText(stdout.data), StderrTail: stderr.String(), Digest: digest}, context.Cause(ctx)
}

// attach starts the container, and returns the client's exit code once it has ended.
func (e Engine) attach(ctx context.Context, container string, stdout, stderr io.Writer) (int, error) {
	// Podman's monitor may drop a file called "oom" where it was started.
	dir, err := os.MkdirTemp("", "verdict-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	cmd := e.command(ctx, "start", "--attach", container)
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

// execFailure matches all the output of a container whose command could not be executed.
var execFailure = regexp.MustCompile(`^(` + strings.Join([]string{
	`exec [^:\n]*/.*: .+`, // runc
	`standard_init_linux\.go:\d+: exec user process caused.+`, // older runc
	`(\{"msg":")?exec container process .+`,                   // crun
	`(/\S*/)?env: .*(\r|\\r).*(\n\S*env: .*)?`,                // "#!/usr/bin/env sh" with CRLF
}, "|") + `)\n?$`)

// remove ends the container and removes it with its anonymous volumes.
func (e Engine) remove(ctx context.Context, container string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	// Podman's "rm --force" would first wait 10 s for the program to stop.
	_ = e.kill(ctx, container) // fails if it has ended
	_, err := e.output(ctx, "rm", "--force", "--volumes", container)
	return err
}
