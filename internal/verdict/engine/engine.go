// Package engine runs an image with Docker or Podman, and tells the program's
// failures from the engine's. It uses only commands and fields that both have.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// Names are the engines, in the order in which they are tried.
var Names = []string{"docker", "podman"}

const (
	answerTime = 10 * time.Second // for an engine to say that it is there
	stopTime   = 5 * time.Second  // for a client to end once it is told to
)

// A Client is the command-line client of a container engine.
type Client struct {
	Name    string
	Version string // of what runs the containers, such as "Podman 4.3.1"

	// Podman may stand behind the name docker, as the client or only as the server.
	podmanClient, podmanServer bool
}

// Find returns the engine called name or, if name is "", the first that answers.
func Find(ctx context.Context, name string) (Client, error) {
	names := Names
	if name != "" {
		names = []string{name}
	}
	var reasons []string
	for _, name := range names {
		limited, cancel := context.WithTimeoutCause(ctx, answerTime,
			fmt.Errorf("%s did not answer within %v", name, answerTime))
		version, err := Client{Name: name}.output(limited, "version") // Docker's asks the daemon too
		cancel()
		switch {
		case err == nil:
			client, _, _ := strings.Cut(string(version), "\nServer")
			c := Client{Name: name, podmanClient: name == "podman" || strings.Contains(client, "Podman")}
			c.podmanServer = c.podmanClient || bytes.Contains(version, []byte("Podman"))
			c.Version = describe(string(version), c.podmanServer)
			return c, nil
		case ctx.Err() != nil:
			return Client{}, context.Cause(ctx)
		case errors.Is(err, exec.ErrNotFound):
			reasons = append(reasons, name+" is not on PATH")
		default:
			reasons = append(reasons, err.Error())
		}
	}
	return Client{}, finding.Fail("no container engine answers",
		"install Docker or Podman, and start it", strings.Join(reasons, "\n"))
}

var versionLine = regexp.MustCompile(`(?m)^\s*Version:\s*(\S+)`)

// describe takes the server's version, or else the client's, from what the command "version" prints.
func describe(printed string, isPodman bool) string {
	name := "Docker"
	if isPodman {
		name = "Podman"
	}
	if m := versionLine.FindStringSubmatch(printed[max(strings.Index(printed, "\nServer"), 0):]); m != nil {
		return name + " " + m[1]
	}
	return name
}

// CheckImage returns an error unless image could be a reference, and so cannot be an option.
func CheckImage(image string) error {
	if !address.IsImage(image) {
		return fmt.Errorf("%q is not an image reference, such as example/name:tag", image)
	}
	return nil
}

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
	cmd := c.command(ctx, args...)
	var stdout bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, stderr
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
