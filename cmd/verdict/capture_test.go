//go:build linux

package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestSnapshot(t *testing.T) {
	t.Parallel()
	ref := image(t, `printf '<out> \377\n\n'; echo "verdict=$WORD" >&2; exit $CODE`)
	for code, want := range map[int]contract.Verdict{0: "reproduced", 1: "unreproduced", 125: "unreproduced"} {
		out := verdict(t, min(code, 1), "capture", "--image", ref, "--engine-arg", fmt.Sprint("--env=CODE=", code),
			"--engine-arg=--env=WORD="+string(want), "--unreproduced-exit=1,125", "--confirm=1")
		varying := regexp.MustCompile(`sha256:[0-9a-f]{64}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)
		testkit.Equal(t, fmt.Sprintf(`{
  "contract": "v1",
  "verdict": %[1]q,
  "exit_code": %d,
  "image_tag": %q,
  "image_digest": "…",
  "captured_at": "…",
  "stdout": "<out> %c\n\n",
  "stderr_tail": "verdict=%[1]s\n"
}
`, want, code, ref, '\uFFFD'), varying.ReplaceAllString(out.Stdout, "…"))
		testkit.Equal(t, false, strings.Contains(out.Stderr, "warning"))

		t.Run("Vivarium's schema", func(t *testing.T) {
			s, err := schema.Snapshot.Load(os.DirFS(testkit.Vivarium(t)))
			testkit.Must(t, err)
			f, err := document.ParseJSON("", []byte(out.Stdout))
			testkit.Must(t, err)
			faults, err := s.Check(&f.Root)
			testkit.Equal(t, true, s.Path != "" && faults == nil && err == nil)
		})
	}
}

func TestTargetsAndExpectations(t *testing.T) {
	t.Parallel()
	ref, index := image(t, showsFix), file(t, "recipes.json", indexOf("http://127.0.0.1:1"))
	verdict(t, 0, "capture", "--image", ref, "--expect", "any", "--engine", "podman", "--pull", "never")
	verdict(t, 1, "capture", "--slug", "box-2", "--image", ref, "--index", index)
	verdict(t, 0, "capture", "--slug", "fixed-2", "--image", ref, "--index", index)

	expecting := manifest(t, 2, fmt.Sprintf("image = %q\nexpected_verdict = 'unreproduced'", ref))
	path := filepath.Join(t.TempDir(), "new", "verdict.json")
	out := verdict(t, 1, "capture", "--manifest", expecting, "--expect", "reproduced",
		"--out", path, "--image-tag", "a tag")
	testkit.Equal(t, "", out.Stdout)
	testkit.Equal(t, "a tag", decode[contract.Snapshot](t, testkit.Read(t, path)).ImageTag)

	replay := manifest(t, 3, fmt.Sprintf("image = %q\nexpected_verdict = 'unreproduced'", ref))
	out = verdict(t, 2, "capture", "--manifest", replay, "--engine-arg=--cap-add=SYS_PTRACE")
	testkit.Contains(t, out.Stderr, "the replay failed with exit code 1")

	// Inside a tree, its own index is used, and the slug gives the image.
	cmd := exec.Command("verdict", "capture", "--slug", "abacus-locale-comma", "--pull", "never")
	out = testkit.Run(t, testkit.Repo("testdata/catalogue/src"), 2, cmd)
	testkit.Contains(t, out.Stderr, "running ghcr.io/example/catalogue-abacus-locale-comma:latest")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	index := "--index=" + file(t, "recipes.json", indexOf("file:///x"))
	for mention, args := range map[string][]string{
		"name a command":             {},
		"name a target":              {"capture"},
		"is not an image reference":  {"capture", "--image=--privileged"},
		`"-v /:/x" is not an image`:  {"capture", "--manifest", manifest(t, 2, `image = "-v /:/x"`)},
		"names its own target":       {"capture", "--manifest=m", "--slug=s"},
		"layer = 2 needs a [layer2]": {"capture", "--manifest", file(t, "m", "layer = 2")},
		"is a directory":             {"capture", "--manifest", t.TempDir()},
		`did you mean "box-2"?`:      {"capture", "--slug=bx-2", index},
		"is a preview":               {"capture", "--slug=box-3", index},
		"--cap-add=PERFMON":          {"capture", "--slug=replay-3", index},
		"leave out --image":          {"capture", "--slug=page-1", "--image=x", index},
		"must be an http or https":   {"capture", "--slug=page-1", index},
		"no index: cannot read":      {"capture", "--slug=box-2", "--index=absent"},
		`version "v2"`:               {"capture", "--slug=box-2", "--index", file(t, "i", `{"index": "v2"}`)},
		"not a regular file":         {"capture", "--image=x", "--out", t.TempDir()},
		"use reproduced,":            {"capture", "--image=x", "--expect=pass"},
		"--confirm must be":          {"capture", "--image=x", "--confirm=0"},
		"more than zero":             {"capture", "--image=x", "--timeout=0"},
		"takes only layer 2":         {"compare", "--slug=page-1", "--branch-image=x", "--out=o", index},
		"it is given twice":          {"capture", "--slug=box-2", "--slug=fixed-2", index},
		"numbers from 1 to 255":      {"capture", "--image=x", "--unreproduced-exit=1,0"},
		"I from 1 to N":              {"run", "--shard=3/2"},
		"no catalogue":               {"run"},
		"compare needs":              {"compare", "--slug=box-2"},
		"takes one URL":              {"page", "example.com"},
		"no browser at":              {"page", "http://127.0.0.1:1/", "--browser=/absent"},
		"did not start":              {"page", "http://127.0.0.1:1/", "--browser=false"},
	} {
		out := verdict(t, 2, args...)
		testkit.Contains(t, out.Stderr, mention)
		testkit.Equal(t, "", out.Stdout)
	}
}

func TestVivariumLayer3NeedsPrivileges(t *testing.T) {
	t.Parallel()
	path := filepath.Join(testkit.Vivarium(t), "src/external_examples/layer3-lost-update/.vivarium/manifest.toml")
	out := verdict(t, 2, "capture", "--manifest", path)
	testkit.Contains(t, out.Stderr, "--cap-add=SYS_PTRACE", "--cap-add=PERFMON", "--security-opt=seccomp=unconfined")
}

func TestFailureToRunIsNoVerdict(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		command, runSh, arg, mention string
	}{
		"missing image":       {"/run.sh", "", "--image=localhost/genindex-test-absent:1", "cannot get a container"},
		"missing entry point": {"/absent", "", "", "could not start"},
		"CRLF shebang":        {"/run.sh", "#!/bin/sh\r\nexit 0\r\n", "", "no such file"},
		"only an exit":        {"/run.sh", "#!/bin/sh\nexit 1", "", `echo "verdict=unreproduced" >&2`},
		"a segfault":          {"/run.sh", "#!/bin/sh\nsh -c 'kill -SEGV $$'", "", "exit code 139"},
		"not a program":       {"/run.sh", "\x7fELF", "", "exec format error"},
		"engine is down":      {"/run.sh", "", "--engine=docker", "no container engine answers"},
		"time-out":            {"/run.sh", "#!/bin/sh\nsleep 600", "--timeout=3s", "timed out after 3s"},
		"endless stderr":      {"/run.sh", "#!/bin/sh\nyes >&2", "--timeout=3s", "timed out after 3s"},
		"endless stdout":      {"/bin/yes", "", "", "limit of 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := file(t, "verdict.json", "old")
			args := []string{"capture", "--expect=any", "--out", path, "--image", imageOf(t, c.command, c.runSh)}
			out := verdict(t, 2, append(args, strings.Fields(c.arg)...)...)
			testkit.Contains(t, out.Stderr, "no verdict", c.mention)
			testkit.Equal(t, "old", testkit.Read(t, path))
		})
	}
}

func TestOutOfMemoryIsNoVerdict(t *testing.T) {
	t.Parallel()
	ref := image(t, "(tail /dev/zero); "+showsFix)
	dir := t.TempDir()
	cmd := exec.Command("verdict", "capture", "--image", ref,
		"--engine-arg=--memory=32m", "--engine-arg=--memory-swap=32m", "--timeout=1m")
	testkit.Contains(t, testkit.Run(t, dir, 2, cmd).Stderr, "lack of memory")
	testkit.Equal(t, nil, testkit.Names(t, dir))
}

func TestNothingInstalled(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("verdict", "capture", "--image=x")
	cmd.Env = []string{"PATH=" + t.TempDir()}
	testkit.Contains(t, testkit.Run(t, "", 2, cmd).Stderr, "docker is not on PATH\n  podman is not on PATH")
}

func TestInterruptLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGQUIT} {
		testInterrupt(t, signal)
	}
}

func testInterrupt(t *testing.T, signal os.Signal) {
	ref, path := imageOf(t, "/run.sh", "#!/bin/sh\nsleep 600", "VOLUME /data"), file(t, "verdict.json", "old")
	cmd := exec.Command("verdict", "capture", "--image", ref, "--out", path, "--timeout=1m")
	wait := testkit.Start(t, "", cmd)
	eventually(t, func() bool { return regexp.MustCompile("^Up|running").MatchString(containers(t, ref)) })
	container := podman(t, "ps", "--quiet", "--filter", "ancestor="+ref)
	volume := podman(t, "inspect", "--format", "{{(index .Mounts 0).Name}}", container)

	testkit.Must(t, cmd.Process.Signal(signal))
	testkit.Contains(t, wait(2).Stderr, "no verdict: interrupted")
	testkit.Equal(t, "old", testkit.Read(t, path))
	testkit.Run(t, "", 1, exec.Command("podman", "volume", "exists", volume))
}

// Podman's monitor and runc outlive a client that is killed at the wrong moment,
// although the container is gone.
func TestTimeOutWhileStartingLeavesNoProcess(t *testing.T) {
	t.Parallel()
	ref, marker := image(t, "sleep 600"), "verdict-test-"+strings.ToLower(rand.Text())
	for ms := 100; ms < 500; ms += 50 {
		verdict(t, 2, "capture", "--engine=podman", "--image", ref, fmt.Sprintf("--timeout=%dms", ms),
			"--engine-arg=--conmon-pidfile="+filepath.Join(t.TempDir(), marker))
	}
	eventually(t, func() bool { return processes(marker) == nil })
}

// processes returns the command lines of those that have marker in it, or in their environment.
func processes(marker string) (found []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		command, _ := os.ReadFile(path)
		environment, _ := os.ReadFile(filepath.Dir(path) + "/environ")
		if strings.Contains(string(command)+string(environment), marker) {
			found = append(found, string(command))
		}
	}
	return found
}

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	for range 600 {
		if done() {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("it never happened")
}

func TestLongOutput(t *testing.T) {
	t.Parallel()
	ref := image(t, `echo verdict=reproduced >&2; yes 日本語 | tr -d '\n' | head -c 1048581 >&2; yes | head -c 16777216`)
	got := decode[contract.Snapshot](t, verdict(t, 0, "capture", "--image", ref).Stdout)
	testkit.Equal(t, strings.Repeat("日本語", 455), got.StderrTail)
	testkit.Equal(t, 16<<20, len(got.Stdout))
}
