package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/process"
)

// This file runs the client for a build, and ends it cleanly.

const (
	// buildTries counts the first one.
	buildTries = 3
	// failTime is what a build of Podman's gets to fail by itself.
	failTime = 10 * time.Second
)

// lostFromStore matches the log of a build that Podman failed because an image was removed while it
// searched its cache (buildah issue 5674), or just after it had found that image there.
var lostFromStore = regexp.MustCompile(`: (layer|image) not known\s*$`)

// launchBuild runs the client in dir, and returns the end of its log.
// A build that has failed because another one cleaned up is tried again.
func (c Client) launchBuild(ctx context.Context, dir string, args []string) (log string, err error) {
	for range buildTries {
		log, err = c.launchBuildOnce(ctx, dir, args)
		if err == nil || !lostFromStore.MatchString(log) {
			break
		}
	}
	return log, err
}

func (c Client) launchBuildOnce(ctx context.Context, dir string, args []string) (log string, err error) {
	var said tail
	cmd := c.command(ctx, args...)
	cmd.Dir = dir
	cmd.Stdout = &said
	cmd.Stderr = &said
	// With an attestation, the image is pushed as an index that no other platform can pull.
	cmd.Env = append(cmd.Environ(), "BUILDX_NO_DEFAULT_ATTESTATIONS=1")
	if c.podmanClient && runtime.GOOS == "linux" { // elsewhere Podman builds in a virtual machine
		scratch, err := process.TempDir(cmp.Or(os.Getenv("TMPDIR"), "/var/tmp")) // where Podman would put its layers
		if err != nil {
			return "", err
		}
		defer os.RemoveAll(scratch)
		podmanTemp := filepath.Join(scratch, "podman")
		if err := os.Mkdir(podmanTemp, 0o700); err != nil {
			return "", err
		}
		cmd.Env = append(cmd.Env, "TMPDIR="+podmanTemp)
		cmd.Cancel = func() error { return failBuild(cmd, podmanTemp) }
	}
	err = launch(cmd)
	return said.String(), err
}

// failBuild ends a build of Podman's. If Podman is interrupted, it leaves its step running and its working
// containers in the store. If its build fails, it cleans up. So this ends the step that is running. If there is
// none, it takes away the directories in which Podman prepares a step or saves its result.
func failBuild(cmd *exec.Cmd, podmanTemp string) error {
	deadline := time.Now().Add(failTime)
	for time.Now().Before(deadline) {
		if errors.Is(cmd.Process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			return nil
		}
		if hadStep := process.EndInGroup(cmd, "buildah-oci-runtime"); !hadStep {
			takeDirsOutOf(podmanTemp)
		}
		time.Sleep(10 * time.Millisecond) // short, since Podman soon removes each of those directories itself
	}
	return cmd.Process.Signal(os.Interrupt) // it waits for something else, such as a pull that has stalled
}

// takeDirsOutOf moves the directories in podmanTemp to its parent. It leaves podmanTemp itself and its files.
// Podman needs those just after it has made a working container, and if it fails there, it forgets that container.
func takeDirsOutOf(podmanTemp string) {
	entries, _ := os.ReadDir(podmanTemp)
	for _, entry := range entries {
		if entry.IsDir() {
			aside := filepath.Join(filepath.Dir(podmanTemp), entry.Name())
			_ = os.Rename(filepath.Join(podmanTemp, entry.Name()), aside) // Podman may be done with it
		}
	}
}
