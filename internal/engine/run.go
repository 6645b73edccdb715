package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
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
	cmd := e.command(ctx, "start", "--attach", container)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	// Podman's monitor may drop a file called "oom" where it was started.
	var err error
	if cmd.Dir, err = os.MkdirTemp("", "verdict-"); err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(cmd.Dir)
	clientErr := cmd.Run()

	info, err := inspect[containerInfo](ctx, e, "container", container)
	state, said := info.State, stderr.lastLines()
	switch {
	case err != nil: // a time-out, an interrupt or too much output shows here too
		return Result{}, err
	case state.OOMKilled:
		return Result{}, errors.New("the container was killed for lack of memory")
	case state.ExitCode == sigkill && info.HostConfig.Memory > 0: // Podman on cgroups v1 never sets OOMKilled
		return Result{}, errors.New("the container was killed under a memory limit, most likely for lack of memory")
	case state.Status == "created" || state.Error != "":
		return Result{}, fmt.Errorf("the program could not start: %s", cmp.Or(said, state.Error))
	case state.Status != "exited" && state.Status != "stopped", int64(cmd.ProcessState.ExitCode()) != state.ExitCode:
		return Result{}, fmt.Errorf("%s lost the container while it was %s: %s", e, state.Status, cmp.Or(said, fmt.Sprint(clientErr)))
	case state.ExitCode != 0 && len(stdout.data) == 0 && execFailure.Match(stderr.data):
		return Result{}, fmt.Errorf("the program could not start: %s; look for a CRLF shebang, a missing interpreter or the wrong architecture", said)
	}
	digest := e.digest(ctx, info.Image, image)
	return Result{ExitCode: state.ExitCode, Stdout: validText(stdout.data), StderrTail: stderr.String(), Digest: digest}, context.Cause(ctx)
}

// execFailure matches all the output of a container whose command could not be executed.
var execFailure = regexp.MustCompile(`^(` + strings.Join([]string{
	`exec [^:\n]*/.*: .+`, // runc
	`standard_init_linux\.go:\d+: exec user process caused.+`, // older runc
	`(\{"msg":")?exec container process .+`,                   // crun
	`(/\S*/)?env: .*(\r|\\r).*(\n\S*env: .*)?`,                // "#!/usr/bin/env sh" with CRLF
}, "|") + `)\n?$`)

// digest returns the repository digest of the image with the given ID, else the ID.
func (e Engine) digest(ctx context.Context, id, reference string) string {
	// Without an answer, the container's own record of the ID will do.
	info, _ := inspect[struct{ RepoDigests []string }](ctx, e, "image", id)
	if digest := pickDigest(info.RepoDigests, reference); digest != "" || id == "" {
		return digest
	}
	return "sha256:" + strings.TrimPrefix(id, "sha256:") // Podman leaves the prefix out
}

// pickDigest prefers the digest that reference pins, then one from its repository.
func pickDigest(repoDigests []string, reference string) string {
	repo, pinned, _ := strings.Cut(reference, "@")
	if i := strings.LastIndexAny(repo, ":/"); i >= 0 && repo[i] == ':' {
		repo = repo[:i]
	}
	var own, other string
	for _, d := range repoDigests {
		name, digest, _ := strings.Cut(d, "@")
		if other = cmp.Or(other, digest); strings.HasSuffix("/"+name, "/"+repo) {
			own = cmp.Or(own, digest)
		}
	}
	return cmp.Or(pinned, own, other)
}

// remove ends the container and removes it with its anonymous volumes.
func (e Engine) remove(ctx context.Context, container string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeTime)
	defer cancel()
	// Podman's "rm --force" would first wait 10 s for the program to stop.
	_, _ = e.output(ctx, "kill", container) // fails if it has ended
	_, err := e.output(ctx, "rm", "--force", "--volumes", container)
	return err
}
