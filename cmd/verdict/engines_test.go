//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// A way is one way of reaching a real engine.
type way struct {
	client string // docker or podman
	bin    string // where that is found first
	env    []string
}

func (w way) command(program string, args ...string) *exec.Cmd {
	if program == w.client {
		program = filepath.Join(w.bin, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), append(w.env, testkit.PathWith(w.bin))...)
	return cmd
}

// daemon starts a server whose socket is in a directory of its own, and returns once Docker's client gets an answer.
func daemon(t *testing.T, command func(dir string) *exec.Cmd) way {
	t.Helper()
	dir, err := os.MkdirTemp("", "vd") // a socket's path must be short
	testkit.Must(t, err)
	w := way{
		client: "docker",
		bin:    t.TempDir(),
		env:    []string{"DOCKER_HOST=unix://" + dir + "/sock", "DOCKER_BUILDKIT=0"},
	}
	testkit.Wrap(t, w.bin, "docker", `exec "$real" "$@"`)
	cmd := command(dir)
	cmd.Dir = dir // where Podman's monitor may drop a file
	testkit.Must(t, cmd.Start())
	ended, end := context.WithCancel(context.Background())
	go func() {
		_ = cmd.Wait()
		end()
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		<-ended.Done()
		_ = syscall.Unmount(dir+"/run/netns/default", syscall.MNT_DETACH) // dockerd leaves it
		testkit.Must(t, os.RemoveAll(dir))
	})
	eventually(t, func() bool { return ended.Err() != nil || w.command("docker", "version").Run() == nil })
	if ended.Err() != nil {
		testkit.Skip(t, "%s does not start here; it may need root", cmd.Path)
	}
	return w
}

func dockerd(t *testing.T) way {
	t.Helper()
	return daemon(t, func(dir string) *exec.Cmd {
		testkit.Write(t, dir+"/daemon.json", "{}")
		return exec.Command(testkit.Need(t, "dockerd"),
			"--host=unix://"+dir+"/sock", "--config-file="+dir+"/daemon.json", "--pidfile="+dir+"/pid",
			"--data-root="+dir+"/data", "--exec-root="+dir+"/run",
			"--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false",
			"--default-ulimit=nofile=1024:1024")
	})
}

func plainPodman(t *testing.T) way {
	t.Helper()
	w := way{client: "podman", bin: t.TempDir()}
	testkit.Wrap(t, w.bin, "podman", `exec "$real" "$@"`)
	return w
}

// podmanOfItsOwn has a store that no other test uses. Podman fails to list all of a store
// while something is removed from it.
func podmanOfItsOwn(t *testing.T) way {
	t.Helper()
	dir, err := os.MkdirTemp("", "vp") // Podman refuses a long path for its state
	testkit.Must(t, err)
	w := way{client: "podman", bin: t.TempDir()}
	places := fmt.Sprintf("--root=%s/store --runroot=%[1]s/run --tmpdir=%[1]s/tmp", dir)
	testkit.Wrap(t, w.bin, "podman", `exec "$real" `+places+` "$@"`)
	t.Cleanup(func() {
		w.run(t, "rmi", "--all", "--force")
		_ = syscall.Unmount(dir+"/store/overlay", syscall.MNT_DETACH) // Podman may have left it mounted
		testkit.Must(t, os.RemoveAll(dir))
	})
	return w
}

// run runs the way's client, and returns what it has printed.
func (w way) run(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(testkit.Run(t, "", 0, w.command(w.client, args...)).Stdout)
}

// load copies one of Podman's images to the way's engine, if that has a store of its own.
func (w way) load(t *testing.T, ref string) string {
	t.Helper()
	if w.command(w.client, "image", "inspect", ref).Run() != nil {
		archive := filepath.Join(t.TempDir(), "image.tar")
		podman(t, "save", "--output", archive, ref)
		w.run(t, "load", "--input", archive)
	}
	return ref
}

// cases is an image's script. Each is chosen by $CASE.
const cases = `#!/bin/sh
case $CASE in
sleep) exec sleep 600 ;;
went-on) toolx | grep -q wrong; echo verdict=unreproduced >&2; exit 1 ;;
went-on-to-0) toolx; echo verdict=reproduced >&2 ;;
child-oom) (tail /dev/zero); echo verdict=reproduced >&2 ;;
0) echo verdict=reproduced >&2 ;;
*) echo 'time="now" level=warning msg="its own"' >&2; echo verdict=unreproduced >&2; exit $CASE ;;
esac
`

func TestEveryWayToAnEngine(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) way{
		"podman with a complaint about its settings": func(t *testing.T) way {
			w := way{client: "podman", bin: t.TempDir()}
			const script = `echo "time=\"$RANDOM\" level=warning msg=\"odd settings\"" >&2; exec "$real" "$@"`
			testkit.Wrap(t, w.bin, "podman", script)
			return w
		},
		"the podman-docker wrapper": func(t *testing.T) way {
			w := way{client: "docker", bin: t.TempDir()}
			testkit.Must(t, os.Symlink(testkit.Need(t, "podman-docker"), w.bin+"/docker"))
			return w
		},
		"Docker's client on Podman's socket": func(t *testing.T) way {
			return daemon(t, func(dir string) *exec.Cmd {
				return exec.Command(testkit.Need(t, "podman"), "system", "service", "--time=0", "unix://"+dir+"/sock")
			})
		},
		"dockerd": dockerd,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testWay(t, open(t))
		})
	}
}

func testWay(t *testing.T, w way) {
	ref, crlf := w.load(t, imageOf(t, "/run.sh", cases)), w.load(t, imageOf(t, "/run.sh", "#!/bin/sh\r\n"))
	capture := func(name string, args ...string) *exec.Cmd {
		common := []string{
			"capture", "--engine", w.client, "--image", ref, "--expect=any", "--confirm=1", "--timeout=2m",
			"--engine-arg=--env=CASE=" + name,
		}
		return w.command("verdict", append(common, args...)...)
	}
	running := func() (ids []string) {
		eventually(t, func() bool {
			ids = strings.Fields(w.run(t, "ps", "--quiet", "--filter=status=running", "--filter=ancestor="+ref))
			return len(ids) > 0
		})
		return ids
	}

	testkit.Contains(t, testkit.Run(t, "", 2, capture("", "--image", crlf)).Stderr, "no verdict", "no such file")
	const fixed = `unreproduced time="now" level=warning msg="its own"` + "\nverdict=unreproduced\n"
	for name, want := range map[string]string{"0": "reproduced verdict=reproduced\n", "127": fixed} {
		got := decode[contract.Snapshot](t, testkit.Run(t, "", 0, capture(name, "--unreproduced-exit=1,127")).Stdout)
		testkit.Equal(t, want, string(got.Verdict)+" "+got.StderrTail)
	}
	testkit.Contains(t, testkit.Run(t, "", 2, capture("went-on")).Stderr, "no such command", "toolx: not found")
	testkit.Contains(t, testkit.Run(t, "", 0, capture("went-on-to-0")).Stderr, "warning: a command was missing")
	out := testkit.Run(t, "", 0, capture("child-oom", "--engine-arg=--memory=32m", "--engine-arg=--memory-swap=32m"))
	testkit.Contains(t, out.Stdout, `"reproduced"`)
	out = testkit.Run(t, "", 2, capture("2", "--unreproduced-exit=1,3"))
	testkit.Contains(t, out.Stderr, "exit code 2 is neither 0 nor")

	for _, c := range [][]string{{"sleep", "stop", "-t", "1"}, {"sleep", "kill"}} {
		wait := testkit.Start(t, "", capture(c[0]))
		id := running()[0]
		_ = w.command(w.client, append(c[1:], id)...).Run() // verdict may remove it before the client is done
		testkit.Contains(t, wait(2).Stderr, "no verdict")
	}

	// A run removes the container of one that was killed, and not that of one that lives.
	live := capture("sleep")
	waitLive := testkit.Start(t, "", live)
	survivor := running()
	killed := capture("sleep")
	testkit.Must(t, killed.Start())
	eventually(t, func() bool { return len(running()) == 2 })
	testkit.Must(t, killed.Process.Kill())
	_ = killed.Wait()
	testkit.Run(t, "", 0, capture("0"))
	eventually(t, func() bool { return len(running()) == 1 }) // another test's run may be the one that removes it
	testkit.Equal(t, survivor, running())
	testkit.Must(t, live.Process.Signal(os.Interrupt))
	waitLive(2)

	root, slug := recipeTree(t), newSlug(t)
	writeContainer(t, root, slug, ref, "echo built and run; "+showsBug)
	testkit.Run(t, root, 0, w.command("verdict", "run", "--engine", w.client, "--write-snapshots", slug))
	testkit.Contains(t, testkit.Read(t, root, "src/layer2_x", slug, "verdict.json"), "built and run")
	testkit.Equal(t, "", w.run(t, "ps", "--all", "--quiet", "--filter=ancestor="+ref))
}

func TestEngineWarningsAreShown(t *testing.T) {
	t.Parallel()
	ref, foreign := image(t, showsBug), "localhost/genindex-test-"+newSlug(t)+":1"
	archive := filepath.Join(t.TempDir(), "files.tar")
	container := podman(t, "create", ref)
	podman(t, "export", "--output", archive, container)
	podman(t, "rm", container)
	podman(t, "import", "--quiet", "--arch=s390x", "--change", `CMD ["/run.sh"]`, archive, foreign)
	defer podman(t, "rmi", foreign)
	out := verdict(t, 0, "capture", "--image", foreign)
	testkit.Contains(t, out.Stderr, "warning: image platform")
	testkit.Equal(t, "verdict=reproduced\n", decode[contract.Snapshot](t, out.Stdout).StderrTail)
}
