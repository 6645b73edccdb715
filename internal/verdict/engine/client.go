package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// Names are the engines, in the order in which they are tried.
var Names = []string{"docker", "podman"}

const (
	answerTime = 10 * time.Second // for an engine to say that it is there
	stopTime   = 5 * time.Second  // for a client to end once it is told to
)

// A Client is the command-line client of a container engine. It is the one real [Engine].
type Client struct {
	Name string

	version      string // of what runs the containers, such as "Podman 4.3.1"
	architecture string // of the machine that runs them, such as "amd64", or "" if the client does not say
	// Podman may stand behind the name docker, as the client or only as the server.
	podmanClient, podmanServer bool
}

// Open returns the engine called name or, if name is "", the first that answers.
// It removes the containers that killed runs have left there.
func Open(ctx context.Context, name string) (Engine, error) {
	names := Names
	if name != "" {
		names = []string{name}
	}
	failure := finding.Failure{Cause: "no container engine answers", Cure: "install Docker or Podman"}
	for _, name := range names {
		c, err := ask(ctx, name)
		switch {
		case err == nil:
			c.sweep(ctx)
			return c, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case errors.Is(err, exec.ErrNotFound):
			failure.Evidence = append(failure.Evidence, name+" is not on PATH")
		default:
			failure.Cure = "" // it is installed, and its own words say best what is wrong
			failure.Evidence = append(failure.Evidence, finding.LastLines(err.Error())...)
		}
	}
	return nil, failure
}

// ask returns the client called name, if its engine answers.
func ask(ctx context.Context, name string) (Client, error) {
	tooSlow := fmt.Errorf("%s did not answer within %v", name, answerTime)
	ctx, cancel := context.WithTimeoutCause(ctx, answerTime, tooSlow)
	defer cancel()
	c := Client{Name: name}
	printed, err := c.output(ctx, "version") // Docker's asks the daemon too
	if err != nil {
		return c, err
	}
	aboutClient, aboutServer, hasServer := strings.Cut(string(printed), "\nServer")
	if !hasServer {
		aboutServer = aboutClient
	}
	c.podmanClient = name == "podman" || strings.Contains(aboutClient, "Podman")
	c.podmanServer = c.podmanClient || strings.Contains(aboutServer, "Podman")
	c.version = "Docker"
	if c.podmanServer {
		c.version = "Podman"
	}
	if m := versionLine.FindStringSubmatch(aboutServer); m != nil {
		c.version += " " + m[1]
	}
	if m := platformLine.FindStringSubmatch(aboutServer); m != nil {
		c.architecture = m[1]
	}
	return c, nil
}

var (
	versionLine  = regexp.MustCompile(`(?m)^\s*Version:\s*(\S+)`)
	platformLine = regexp.MustCompile(`(?m)^\s*OS/Arch:\s*\w+/(\w+)`)
)

// Version names what runs the containers, such as "Podman 4.3.1".
func (c Client) Version() string { return c.version }

func (c Client) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Name, args...)
	cmd.WaitDelay = stopTime
	// Given the chance, a client undoes what it has half done.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	process.Detach(cmd)
	return cmd
}

// launch runs a client to its end. Tests put a fake in its place.
var launch = func(cmd *exec.Cmd) error {
	if verb := cmd.Args[1]; verb != "build" && verb != "push" {
		return cmd.Run()
	}
	// These two would go on for long if this process were killed.
	wait, err := process.StartTied(cmd)
	if err != nil {
		return err
	}
	return wait()
}

// An exitError is that of a client which has ended by itself.
type exitError interface {
	error
	ExitCode() int
}

// output runs the client and returns its standard output.
func (c Client) output(ctx context.Context, args ...string) ([]byte, error) {
	return c.outputWith(ctx, new(tail), args...)
}

func (c Client) outputWith(ctx context.Context, stderr *tail, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	cmd := c.command(ctx, args...)
	cmd.Stdout = &stdout
	cmd.Stderr = stderr
	err := launch(cmd)
	out := stdout.Bytes()
	switch {
	case ctx.Err() != nil:
		return out, context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrNotFound):
		return out, err
	}
	return out, fmt.Errorf("%s %s: %s", c.Name, args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
}

// inspect decodes what the engine knows of one container or image.
func inspect[T any](ctx context.Context, c Client, kind, name string) (T, error) {
	var list [1]T
	out, err := c.output(ctx, kind, "inspect", name)
	if err == nil {
		err = json.Unmarshal(out, &list)
	}
	return list[0], err
}
