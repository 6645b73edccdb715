package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/child"
	"github.com/vivarium-tools/genindex/internal/verdict/owner"
)

// Build builds the Dockerfile in dir, with the engine's cache, and returns the image's ID
// and the end of the log. The image stays under tag, which keeps its layers in the cache.
func (e Engine) Build(ctx context.Context, dir, tag, pull string) (id, log string, err error) {
	scratch, err := owner.TempDir(os.TempDir())
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)

	// Another run may move the tag, so the ID is what gets run.
	idFile := filepath.Join(scratch, "id")
	args := []string{"build", "--force-rm", "--iidfile", idFile, "--tag", tag, "--file", filepath.Join(dir, layout.Dockerfile)}
	if e.podmanClient && pull != "" {
		args = append(args, "--pull="+pull)
	} else if pull == "always" { // all that Docker can say
		args = append(args, "--pull")
	}
	var said tail
	cmd := e.command(ctx, append(args, dir)...)
	cmd.Stdout, cmd.Stderr = &said, &said
	if e.podmanClient {
		cmd.Cancel = func() error { return failBuild(cmd) }
	}
	if err := cmd.Run(); err != nil {
		return "", said.String(), cmp.Or(context.Cause(ctx), fmt.Errorf("the build failed: %s", cmp.Or(LastLines(said.String()), err.Error())))
	}
	data, err := os.ReadFile(idFile)
	return strings.TrimSpace(string(data)), said.String(), err
}

// failBuild ends a build of Podman's. Interrupted, it would leave the step that it
// is in running. So this ends the step, and the build fails and cleans up by itself.
func failBuild(cmd *exec.Cmd) error {
	for range 20 {
		if errors.Is(cmd.Process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			return nil
		}
		child.EndInGroup(cmd, "buildah-oci-runtime")
		time.Sleep(100 * time.Millisecond)
	}
	return cmd.Process.Signal(os.Interrupt) // it is in no step, as during a pull
}
