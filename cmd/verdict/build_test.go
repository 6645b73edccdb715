//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// buildKit is dockerd with the plug-in that a present-day Docker builds with.
func buildKit(t *testing.T) way {
	t.Helper()
	w, config := dockerd(t), t.TempDir()
	testkit.Must(t, os.Mkdir(config+"/cli-plugins", 0o777))
	testkit.Must(t, os.Symlink(testkit.Need(t, "docker-buildx"), config+"/cli-plugins/docker-buildx"))
	w.env = append(w.env, "DOCKER_BUILDKIT=1", "DOCKER_CONFIG="+config)
	return w
}

func TestEveryBuilderGivesTheSameVerdicts(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) way{
		"Podman":                   plainPodman,
		"Docker's classic builder": dockerd,
		"BuildKit":                 buildKit,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, root, out := open(t), recipeTree(t), t.TempDir()
			base, shellBase := w.load(t, image(t, "")), w.load(t, imageOf(t, "/bin/sh", ""))
			piped, bare, edited := newSlug(t), newSlug(t), newSlug(t)
			writeRecipe(t, root, 2, piped, "", testkit.Files{"Dockerfile": "FROM " + base + `
				SHELL ["/bin/busybox", "sh", "-o", "pipefail", "-c"]
				CMD echo it ran; echo verdict=unreproduced >&2; (exit 1) | tail`})
			writeRecipe(t, root, 2, bare, "", testkit.Files{"Dockerfile": "FROM " + shellBase + "\nENV NAME=" + bare})
			for _, want := range []struct{ script, status string }{
				{showsBug, "as-expected"},
				{showsFix, "unexpected"},
			} {
				writeContainer(t, root, edited, base, want.script)
				cmd := w.command("verdict", "run", "--engine", w.client, "--out", out, "--confirm=1")
				testkit.Run(t, root, 1, cmd)
				got := map[string]string{}
				for _, r := range rows(t, out) {
					got[r.Slug] = r.Status + " " + r.Message
				}
				testkit.Contains(t, got[piped], "unexpected")
				testkit.Contains(t, got[bare], "no-verdict exit code 0 came with no verdict line")
				testkit.Contains(t, got[edited], want.status)
			}
			log := testkit.Read(t, out, "logs", piped+".txt")
			testkit.Contains(t, log, "FROM "+base, "\nit ran")
			testkit.Equal(t, name == "BuildKit", strings.Contains(log, "[internal] load"))
			tags := w.run(t, "images", "--format={{.Tag}}", "--filter=reference=localhost/verdict/"+edited)
			testkit.Equal(t, "latest", tags)
		})
	}
}

// A docker-container builder needs an image from the network. This client acts as buildx does with one.
func TestBuilderThatKeepsItsResultIsToldToLoadIt(t *testing.T) {
	t.Parallel()
	w, root, slug := dockerd(t), recipeTree(t), newSlug(t)
	testkit.Wrap(t, w.bin, "docker", `
		[[ $1 == build ]] || exec "$real" "$@"
		[[ $2 == --help ]] && echo "      --load   Shorthand for --output=type=docker" && exit
		[[ " $* " == *" --load "* ]] || exit 0
		for arg; do shift; [[ $arg == --load ]] || set -- "$@" "$arg"; done
		exec "$real" "$@"`)
	writeContainer(t, root, slug, w.load(t, image(t, "")), showsBug)
	testkit.Run(t, root, 0, w.command("verdict", "run", "--engine=docker"))
}

func TestBuildEndsWithAKilledRun(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) way{"Podman": plainPodman, "Docker": dockerd} {
		t.Run(name, func(t *testing.T) {
			w, root, slug := open(t), recipeTree(t), newSlug(t)
			dockerfile := "FROM " + w.load(t, image(t, "")) + "\nRUN sleep 600; echo step-" + slug + "\n"
			writeRecipe(t, root, 2, slug, "", testkit.Files{"Dockerfile": dockerfile})
			cmd := w.command("verdict", "run", "--engine", w.client)
			cmd.Dir = root
			testkit.Must(t, cmd.Start())
			eventually(t, func() bool { return processes("step-"+slug) != nil })
			testkit.Must(t, cmd.Process.Kill())
			_ = cmd.Wait()
			eventually(t, func() bool { return processes(slug) == nil })
		})
	}
}

func TestEngineThatFailsToAnswerIsRetried(t *testing.T) {
	t.Parallel()
	w, root := plainPodman(t), recipeTree(t)
	testkit.Wrap(t, w.bin, "podman", fmt.Sprintf(`mkdir %s/tried 2>/dev/null && exit 1; exec "$real" "$@"`, w.bin))
	writeContainer(t, root, newSlug(t), image(t, ""), showsBug)
	out := testkit.Run(t, root, 0, w.command("verdict", "run", "--engine=podman", "--retries=2"))
	testkit.Contains(t, out.Stdout, "on try 2", "no container engine answers")
}

func TestTimeOutBoundsDownloads(t *testing.T) {
	t.Parallel()
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}))
	defer silent.Close()
	root := recipeTree(t)
	writeContainer(t, root, newSlug(t), image(t, ""), showsBug)
	cmd := exec.Command("verdict", "run", "--drift", "--timeout=20s", "--pages-url", silent.URL)
	testkit.Contains(t, testkit.Run(t, root, 2, cmd).Stdout, "verdict.json: timed out after 20s")
	out := verdict(t, 2, "capture", "--slug=a", "--timeout=1s", "--index", silent.URL)
	testkit.Contains(t, out.Stderr, "timed out after 1s")
}

func TestShellOfTheBaseImageIsNotLostOnPodman(t *testing.T) {
	t.Parallel()
	root, base, slug := recipeTree(t), newSlug(t), newSlug(t)
	const shell = `SHELL ["/bin/sh","-o","pipefail","-c"]`
	context := testkit.Files{"Dockerfile": "FROM " + image(t, "") + "\n" + shell}.Dir(t)
	podman(t, "build", "--format=docker", "--tag=localhost/verdict/"+base, context)
	const command = "\nCMD if (exit 1) | tail; then " + showsFix + "; fi; " + showsBug
	writeRecipe(t, root, 2, slug, "", testkit.Files{"Dockerfile": "FROM localhost/verdict/" + base + command})
	testkit.Contains(t, testkit.Run(t, root, 2, exec.Command("verdict", "run")).Stdout, "the base image sets "+shell)
	withShell := "FROM localhost/verdict/" + base + "\n" + shell + command
	writeRecipe(t, root, 2, slug, "", testkit.Files{"Dockerfile": withShell})
	testkit.Run(t, root, 0, exec.Command("verdict", "run"))
}

// A trial's Dockerfile is rewritten on every engine.
func TestEnginesOwnIgnoreFileAppliesToARewrittenDockerfile(t *testing.T) {
	t.Parallel()
	for ignoreFile, open := range map[string]func(*testing.T) way{
		".containerignore": plainPodman, "Dockerfile.dockerignore": buildKit,
	} {
		t.Run(ignoreFile, func(t *testing.T) {
			w, root, slug := open(t), recipeTree(t), newSlug(t)
			writeRecipe(t, root, 2, slug, "", testkit.Files{
				"Dockerfile": "FROM " + w.load(t, image(t, "")) + "\nCOPY . /app\nCMD sh /app/run.sh",
				"run.sh":     "echo lib=1; [ -e /app/hidden.txt ] && exit 9; " + showsBug,
				"hidden.txt": "",
				ignoreFile:   "hidden.txt",
			})
			testkit.Run(t, root, 0, w.command("verdict", "versions", slug, "--engine", w.client,
				"--pin=lib={}", "--list=1",
				"--confirm=1"))
		})
	}
}
