//go:build linux

package main

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// withGenindex returns the variable PATH with that command too.
func withGenindex(t *testing.T, bin string) string {
	t.Helper()
	testkit.Run(t, testkit.Repo("."), 0, exec.Command("go", "build", "-o", bin, "./cmd/genindex"))
	return testkit.PathWith(bin)
}

// shell returns a bash script as a command that has both programs, and may start a browser.
func shell(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	bin, cmd := t.TempDir(), exec.Command(testkit.Need(t, "bash"), "-ec", script)
	confineBrowser(t, bin)
	cmd.Env = slices.Concat(browsing(t).Env, []string{withGenindex(t, bin)})
	return cmd
}

// TestMain puts this program on the PATH of every test, as verdict.
func TestMain(m *testing.M) {
	if !testkit.ActsAsCommand() {
		testkit.ForgetGitHub()
		// The images are Podman's, so a Docker on this machine must not answer first.
		_ = os.Setenv("DOCKER_HOST", "unix://"+testkit.Repo("testdata/no-docker.sock"))
		_ = os.Setenv("CONTAINERS_CONF", testkit.Repo("testdata/containers.conf"))
	}
	testscript.Main(m, map[string]func(){"verdict": main})
}

func verdict(t *testing.T, wantCode int, args ...string) testkit.Output {
	t.Helper()
	return testkit.Run(t, t.TempDir(), wantCode, exec.Command("verdict", args...))
}

func podman(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(testkit.Run(t, "", 0, exec.Command(testkit.Need(t, "podman"), args...)).Stdout)
}

// The two ends of a script that gives a verdict.
const (
	showsBug = "echo verdict=reproduced >&2; exit 0"
	showsFix = "echo verdict=unreproduced >&2; exit 1"
)

// image makes a local image whose default command is a shell script.
func image(t *testing.T, script string) string {
	t.Helper()
	return imageOf(t, "/run.sh", "#!/bin/sh\n"+script+"\n")
}

// imageOf makes a local image that holds busybox and /run.sh, and runs command.
// When the test ends, no container of it may be left.
func imageOf(t *testing.T, command, runSh string, changes ...string) string {
	t.Helper()
	testkit.Need(t, "runc")
	name := "localhost/genindex-test-" + strings.ToLower(rand.Text()) + ":1"
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for path, content := range (testkit.Files{"bin/busybox": staticBusybox(t), "run.sh": runSh, "name": name}) {
		testkit.Must(t, w.WriteHeader(&tar.Header{Name: path, Mode: 0o755, Size: int64(len(content))}))
		_, err := w.Write([]byte(content))
		testkit.Must(t, err)
	}
	for _, applet := range []string{"sh", "env", "yes", "head", "tr", "tail", "sleep", "chmod", "grep"} {
		link := &tar.Header{Name: "bin/" + applet, Typeflag: tar.TypeSymlink, Linkname: "busybox"}
		testkit.Must(t, w.WriteHeader(link))
	}
	testkit.Must(t, w.Close())

	args := []string{"import", "--quiet", "--change", fmt.Sprintf("CMD [%q]", command)}
	for _, change := range changes {
		args = append(args, "--change", change)
	}
	cmd := exec.Command(testkit.Need(t, "podman"), append(args, "-", name)...)
	cmd.Stdin = &archive
	testkit.Run(t, "", 0, cmd)
	t.Cleanup(func() {
		if left := containers(t, name); left != "" {
			t.Errorf("a container is left: %s", left)
		}
		podman(t, "rmi", "--force", name)
	})
	return name
}

func staticBusybox(t *testing.T) string {
	t.Helper()
	content := testkit.Read(t, testkit.Need(t, "busybox"))
	if f, err := elf.NewFile(strings.NewReader(content)); err != nil || f.Section(".interp") != nil {
		testkit.Skip(t, "busybox is not static; install busybox-static")
	}
	return content
}

// containers returns the states of an image's containers.
func containers(t *testing.T, image string) string {
	t.Helper()
	return podman(t, "ps", "--all", "--filter", "ancestor="+image, "--format", "{{.State}}")
}

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	testkit.Must(t, json.Unmarshal([]byte(text), &v))
	return v
}

// file returns the path of a new file.
func file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testkit.Write(t, path, content)
	return path
}

func manifest(t *testing.T, layer int, table string) string {
	t.Helper()
	return file(t, "manifest.toml", fmt.Sprintf(`manifest = "v1"
slug = "abacus-1"
layer = %d
[bug]
project = "abacus"
issue = 1
upstream_url = "https://example.com/1"
[layer%[1]d]
%s
`, layer, table))
}

// indexOf returns an index with a recipe of each sort, whose URLs are below base.
func indexOf(base string) string {
	return fmt.Sprintf(`{"index": "v1", "contract": "v1", "recipes": [
{"slug": "page-1", "layer": 1, "page_url": "%[1]s/", "expected_verdict": "unreproduced"},
{"slug": "box-2", "layer": 2, "verdict_url": "%[1]s/verdict.json"},
{"slug": "fixed-2", "layer": 2, "verdict_url": "%[1]s/absent.json", "expected_verdict": "unreproduced"},
{"slug": "replay-3", "layer": 3},
{"slug": "box-3", "layer": 3, "preview_url": "%[1]s/"}]}`, base)
}
