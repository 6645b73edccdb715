//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// These tests run each documented set-up as its user would.

const module = "github.com/vivarium-tools/genindex"

// offline returns a go command that reaches no network.
func offline(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	return cmd
}

func TestNpmScript(t *testing.T) {
	t.Parallel()
	root := example(t)
	want := readIndex(t, root)
	removeIndex(t, root)
	testkit.Write(t, filepath.Join(root, "docs/package.json"), testkit.Example(t, "docs/setup.md", "json", `"scripts"`))
	script := exec.Command(testkit.Need(t, "npm"), "run", "--no-update-notifier", "generate-index")
	testkit.Run(t, filepath.Join(root, "docs"), 0, script)
	testkit.Equal(t, want, readIndex(t, root))
}

func TestGoGenerateFromAnotherModule(t *testing.T) {
	t.Parallel()
	root := example(t)
	want := readIndex(t, root)
	removeIndex(t, root)

	// This is what "go get" leaves, but for the replacement that keeps it offline.
	mod := strings.Replace(testkit.Read(t, testkit.Repo("go.mod")), module, "example.com/site", 1)
	mod += "require " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(testkit.Repo(".")) + "\n"
	testkit.Write(t, filepath.Join(root, "go.mod"), mod)
	testkit.Write(t, filepath.Join(root, "go.sum"), testkit.Read(t, testkit.Repo("go.sum")))
	directive := testkit.Example(t, "docs/setup.md", "go", "//go:generate")
	testkit.Write(t, filepath.Join(root, "docs/site/generate.go"), directive)
	testkit.Run(t, root, 0, offline("generate", "./..."))
	testkit.Equal(t, want, readIndex(t, root))
}

func TestAction(t *testing.T) {
	t.Parallel()
	root := example(t)
	workspace := filepath.Dir(root)
	env := []string{
		"GITHUB_ACTION_PATH=" + testkit.Repo("."),
		"RUNNER_TEMP=" + t.TempDir(),
		"GITHUB_WORKSPACE=" + workspace,
		"GOPROXY=off",
	}
	// What the caller has set for its own Go neither changes the build nor is changed by it.
	temp := strings.TrimPrefix(env[1], "RUNNER_TEMP=")
	env = append(env, "GITHUB_PATH="+temp+"/path", "GITHUB_ENV="+temp+"/env", "GOOS=windows", "GOFLAGS=-mod=vendor")
	testkit.Run(t, workspace, 0, testkit.Step(t, "action.yml", "build", nil, env...))
	testkit.Equal(t, []string{"genindex-bin", "path"}, testkit.Names(t, temp))
	testkit.Equal(t, temp+"/genindex-bin\n", testkit.Read(t, temp, "path"))
	testkit.Equal(t, []string{"genindex", "verdict"}, testkit.Names(t, temp+"/genindex-bin"))

	inputs := testkit.Inputs{"root": filepath.Base(root)}
	testkit.Run(t, workspace, 0, testkit.Step(t, "action.yml", "check", inputs, env...))
	inputs["args"] = "--exclude $(false) --exclude quill*"
	out := testkit.Run(t, workspace, 1, testkit.Step(t, "action.yml", "check", inputs, env...))
	stale := "::error file=" + filepath.Base(root) + "/" + recipes + "::recipes.json is stale (removed: quill-core-7)"
	testkit.Contains(t, out.Stdout, stale, "'$(false)'")

	for command, want := range map[string]string{"": "", "validate": "valid: 1 index", "generate": "removed 1 recipe"} {
		inputs["command"] = command
		out := testkit.Run(t, workspace, 0, testkit.Step(t, "action.yml", "check", inputs, env...))
		testkit.Contains(t, out.Stderr, want)
		testkit.Equal(t, command == "", out.Stderr == "")
	}
}

func TestActionComparesWithABase(t *testing.T) {
	t.Parallel()
	origin, temp := example(t), t.TempDir()
	shell(t, origin, 0, `git init -qb main && git add . &&
		c="git -c user.name=t -c user.email=t@example.com commit -qam x" && $c &&
		git switch -qc change && git rm -qr src/layer1_wasm/quill-core-7 && genindex && $c &&
		git clone -q --depth=1 "file://$PWD" `+temp+"/clone")
	testkit.Must(t, os.Mkdir(temp+"/genindex-bin", 0o777))
	testkit.Wrap(t, temp+"/genindex-bin", "genindex", `exec "$real" "$@"`)
	for base, code := range map[string]int{"origin/main": 1, "main": 1, "HEAD": 0, "--upload-pack=false": 2} {
		diff := testkit.Step(t, "action.yml", "diff", testkit.Inputs{"root": "clone", "base": base},
			"RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+temp+"/summary")
		out := testkit.Run(t, temp, code, diff)
		testkit.Equal(t, code == 1, strings.Contains(out.Stdout, "[lost-url]"))
	}
	testkit.Contains(t, testkit.Read(t, temp, "summary"), "| `quill-core-7` | removed |")

	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer private.Close()
	testkit.Git(t, temp+"/clone", "remote", "set-url", "origin", private.URL)
	diff := testkit.Step(t, "action.yml", "diff", testkit.Inputs{"root": "clone", "base": "other"},
		"no_proxy=127.0.0.1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_ASKPASS=")
	out := testkit.Run(t, temp, 2, diff)
	testkit.Contains(t, out.Stdout+out.Stderr, "terminal prompts disabled", "fetch-depth: 0")
}

func TestActionOnARunnerWithNoPatchedGo(t *testing.T) {
	t.Parallel()
	for _, runnersGo := range []string{"exit 127", "echo go1.25.9", "echo go1.26.0"} {
		testActionDownloadsGo(t, runnersGo)
	}
}

func testActionDownloadsGo(t *testing.T, runnersGo string) {
	temp, bin, download := t.TempDir(), t.TempDir(), t.TempDir()
	testkit.Must(t, os.MkdirAll(download+"/go/bin", 0o777))
	testkit.Script(t, download+"/go/bin/go", `echo "$GOTOOLCHAIN $1"`)
	testkit.Script(t, bin+"/go", runnersGo)
	testkit.Script(t, bin+"/curl", `[[ $* == *VERSION* ]] && exec printf "go1.26.31\ntime now"; `+
		`echo "${*: -1}"; tar -czf "${*: -2:1}" -C `+download+" go")
	build := testkit.Step(t, "action.yml", "build", nil,
		testkit.PathWith(bin), "RUNNER_TOOL_CACHE=", "GITHUB_ACTION_PATH="+testkit.Repo("."),
		"RUNNER_TEMP="+temp, "GITHUB_PATH="+temp+"/path", "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
	out := testkit.Run(t, "", 0, build)
	testkit.Equal(t, "https://go.dev/dl/go1.26.31.linux-amd64.tar.gz\nlocal build\n", out.Stdout)
}

func TestPreCommitHooks(t *testing.T) {
	t.Parallel()
	var hooks []struct{ ID, Entry string }
	testkit.Must(t, yaml.Unmarshal([]byte(testkit.Read(t, testkit.Repo(".pre-commit-hooks.yaml"))), &hooks))
	entries := map[string]string{}
	for _, hook := range hooks {
		entries[hook.ID] = hook.Entry
	}
	root := example(t)
	removeIndex(t, root)
	shell(t, root, 1, entries["genindex-check"])
	shell(t, root, 0, entries["genindex"])
	shell(t, root, 0, entries["genindex-check"])
	shell(t, root, 0, entries["genindex-lint"])
	shell(t, root, 1, "rm src/*/*/trace.url; "+entries["genindex-lint"])
}

func TestLinksNoEngineBrowserOrNetworkClient(t *testing.T) {
	t.Parallel()
	deps := testkit.Run(t, "", 0, offline("list", "-deps", ".")).Stdout
	testkit.Contains(t, deps, module+"/recipe\n")
	for _, banned := range []string{"chromedp", "internal/verdict/", "net/http\n"} {
		if strings.Contains(deps, banned) {
			t.Errorf("genindex depends on %q", banned)
		}
	}
}
