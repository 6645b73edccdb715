//go:build linux

package main

import (
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

const (
	version = "1.2.3"
	index   = "docs/site/public/api/recipes.json"
)

var host = platform{runtime.GOOS, runtime.GOARCH}

// build returns the paths of the main package and of this machine's.
func build(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(t, release(version, dir, []platform{host}))
	return []string{
		filepath.Join(dir, "vivarium-tools-genindex-1.2.3.tgz"),
		filepath.Join(dir, "vivarium-tools-genindex-linux-"+host.cpu()+"-1.2.3.tgz"),
	}
}

func TestPackages(t *testing.T) {
	testkit.Long(t) // the flags of a release compile every package anew
	tarballs := build(t)
	t.Run("contents", func(t *testing.T) { testContents(t, tarballs) })
	t.Run("install", func(t *testing.T) { testInstall(t, tarballs) })
	for _, engine := range []string{"node", "bun"} {
		t.Run("launcher on "+engine, func(t *testing.T) { testLauncher(t, tarballs, engine) })
	}
}

func testContents(t *testing.T, tarballs []string) {
	for i, again := range build(t) {
		if testkit.Read(t, again) != testkit.Read(t, tarballs[i]) {
			t.Errorf("a second build of %s differs", filepath.Base(again))
		}
	}
	var top, binaries pkg
	files, _ := unpack(t, tarballs[0])
	strictly := json.RejectUnknownMembers(true) // so no scripts
	testkit.Must(t, json.Unmarshal([]byte(files["package/package.json"]), &top, strictly))
	want := map[string]string{}
	for name := range strings.FieldsSeq("darwin-arm64 darwin-x64 linux-arm64 linux-x64 win32-arm64 win32-x64") {
		want["@vivarium-tools/genindex-"+name] = version
	}
	testkit.Equal(t, want, top.OptionalDependencies)

	files, modes := unpack(t, tarballs[1])
	testkit.Must(t, json.Unmarshal([]byte(files["package/package.json"]), &binaries, json.RejectUnknownMembers(true)))
	testkit.Equal(t, "[linux] ["+host.cpu()+"] true", fmt.Sprint(binaries.OS, binaries.CPU, binaries.PreferUnplugged))
	for _, name := range commands {
		binary := strings.NewReader(files["package/bin/"+name])
		testkit.Equal(t, 0o755, modes["package/bin/"+name])
		program, err := elf.NewFile(binary)
		testkit.Must(t, err)
		testkit.Equal(t, true, program.Section(".interp") == nil)
		info, err := buildinfo.Read(binary)
		testkit.Must(t, err)
		for _, dep := range info.Deps {
			testkit.Contains(t, files["package/"+noticesName], "==== "+dep.Path+" "+dep.Version)
		}
	}
	testkit.Contains(t, files["package/"+noticesName], "The Go standard library: LICENSE", "Apache License")
}

func testInstall(t *testing.T, tarballs []string) {
	managers := map[string][]string{"npm": {"npm", "node"}, "pnpm": {"pnpm", "node"}, "bun": {"bun"}}
	for source, c := range map[string]struct {
		registry string
		packages []string
	}{"a registry": {registry(t, tarballs...), []string{mainName}}, "the tarballs": {registry(t), tarballs}} {
		for manager, programs := range managers {
			t.Run(manager+" from "+source, func(t *testing.T) {
				p := newProject(t, testkit.Vivarium(t), c.registry, programs...)
				testkit.Must(t, os.Remove(filepath.Join(p.root, index)))
				if manager == "pnpm" && source == "the tarballs" {
					workspace := testkit.Example(t, "docs/setup.md", "yaml", "ignoredOptional")
					testkit.Write(t, filepath.Join(p.docs, "pnpm-workspace.yaml"), workspace)
				}
				p.run(t, 0, manager, append([]string{"add", "-D", "--ignore-scripts"}, c.packages...)...)
				p.run(t, 0, manager, "run", "generate-index")
				testkit.Equal(t, testkit.Read(t, testkit.Vivarium(t), index), testkit.Read(t, p.root, index))
			})
		}
	}
}

func testLauncher(t *testing.T, tarballs []string, engine string) {
	p := newProject(t, testkit.Repo("testdata/catalogue"), registry(t, tarballs...), "npm", "node", "bun", "git")
	const genindex, verdict = "node_modules/.bin/genindex", "node_modules/.bin/verdict"
	p.run(t, 0, "npm", "add", "--omit=optional", mainName)
	testkit.Contains(t, p.run(t, 2, engine, genindex).Stderr,
		host.name()+", which holds the program, is not installed", "--omit=optional", "Install again")

	p.run(t, 0, "npm", "install")
	testkit.Equal(t, "verdict version 1.2.3\n", p.run(t, 0, engine, verdict, "--version").Stdout)
	testkit.Contains(t, p.run(t, 2, engine, genindex, `a "b" $c`).Stderr, `unknown command "a \"b\" $c"`)
	cmd := p.command(engine, genindex, "validate", "--kind=recipe", "--format=json", "-")
	cmd.Stdin = strings.NewReader(`{"schema_version": 1}`)
	testkit.Contains(t, testkit.Run(t, p.docs, 1, cmd).Stdout, `"missing-key"`)

	// zsh gives <(…) a low descriptor, and bash a high one.
	for _, shell := range []string{"zsh", "bash"} {
		cmd := p.command(engine, genindex, "diff")
		const script = `"$@" <(/bin/cat site/public/api/recipes.json)`
		cmd.Args = append([]string{shell, "-c", script, shell, cmd.Path}, cmd.Args[1:]...)
		cmd.Path = testkit.Need(t, shell)
		testkit.Contains(t, testkit.Run(t, p.docs, 0, cmd).Stdout, "0 recipes added")
	}

	// Only verdict itself can say that it was interrupted.
	asked := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer server.Close()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		cmd := p.command(engine, verdict, "capture", "--slug=a", "--index="+server.URL)
		wait := testkit.Start(t, p.docs, cmd)
		<-asked
		testkit.Must(t, cmd.Process.Signal(signal))
		testkit.Contains(t, wait(2).Stderr, "interrupted")
	}

	manifest := filepath.Join(p.docs, "node_modules", host.name(), "package.json")
	testkit.Write(t, manifest, strings.Replace(testkit.Read(t, manifest), version, "1.0.0", 1))
	testkit.Contains(t, p.run(t, 2, engine, genindex).Stderr, "is of version 1.0.0")
}

func TestReleasePublishesThePlatformsFirst(t *testing.T) {
	temp, bin := t.TempDir(), t.TempDir()
	for _, name := range []string{"", "-linux-x64", "-win32-x64"} {
		testkit.Write(t, filepath.Join(temp, "npm", "vivarium-tools-genindex"+name+"-2.0.0-rc.1.tgz"), "")
	}
	// An earlier try of the release has published one package.
	testkit.Wrap(t, bin, "npm", `if [[ $1 == view ]]; then `+
		`[[ $2 == @vivarium-tools/genindex-win32-x64@2.0.0-rc.1 ]] && echo 2.0.0-rc.1; else echo "$@"; fi`)
	publish := testkit.Step(t, ".github/workflows/release.yml", "publish", nil,
		testkit.PathWith(bin), "RUNNER_TEMP="+temp, "GITHUB_REF_NAME=v2.0.0-rc.1")
	out := testkit.Run(t, "", 0, publish)
	testkit.Equal(t, `publish ./vivarium-tools-genindex-linux-x64-2.0.0-rc.1.tgz --provenance --access public --tag next
publish ./vivarium-tools-genindex-2.0.0-rc.1.tgz --provenance --access public --tag next
`, out.Stdout)
}

func TestReleaseLeavesTheTagLatestToNpm(t *testing.T) {
	temp, bin := t.TempDir(), t.TempDir()
	testkit.Write(t, filepath.Join(temp, "npm", "vivarium-tools-genindex-linux-x64-2.0.0.tgz"), "")
	testkit.Wrap(t, bin, "npm", `[[ $1 == view ]] || echo "$@"`)
	publish := testkit.Step(t, ".github/workflows/release.yml", "publish", nil,
		testkit.PathWith(bin), "RUNNER_TEMP="+temp, "GITHUB_REF_NAME=v2.0.0")
	out := testkit.Run(t, "", 0, publish)
	testkit.Contains(t, out.Stdout, "genindex-2.0.0.tgz --provenance --access public\n")
}

func TestReleaseThatNpmRefusesPutsNoArchiveOut(t *testing.T) {
	const workflow = ".github/workflows/release.yml"
	temp, bin := t.TempDir(), t.TempDir()
	testkit.Write(t, filepath.Join(temp, "npm", "vivarium-tools-genindex-linux-x64-2.0.0.tgz"), "")
	testkit.Script(t, bin+"/npm", "exit 1")
	publish := testkit.Step(t, workflow, "publish", nil,
		testkit.PathWith(bin), "RUNNER_TEMP="+temp, "GITHUB_REF_NAME=v2.0.0")
	testkit.Contains(t, testkit.Run(t, "", 1, publish).Stdout, "--allow-publish")
	testkit.Contains(t, testkit.Read(t, testkit.Repo(workflow)), "  archives:\n    needs: packages\n")
}

func TestReleaseChecksThatEveryPackageTrustsIt(t *testing.T) {
	testkit.Need(t, "curl")
	testkit.Need(t, "jq")
	testkit.Need(t, "npm")
	check := func(code int, untrusted string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name, isExchange := strings.CutPrefix(r.URL.Path, "/-/npm/v1/oidc/token/exchange/package/")
			if !isExchange && strings.HasPrefix(r.FormValue("audience"), "npm:127.0.0.1") {
				fmt.Fprint(w, `{"value": "identity"}`)
			} else if name == untrusted || r.Method+" "+r.Header.Get("Authorization") != "POST Bearer identity" {
				w.WriteHeader(http.StatusNotFound)
			}
		}))
		defer server.Close()
		return testkit.Run(t, t.TempDir(), code, testkit.Step(t, ".github/workflows/release.yml", "credentials", nil,
			"npm_config_registry="+server.URL, "ACTIONS_ID_TOKEN_REQUEST_URL="+server.URL+"/token?version=2")).Stdout
	}
	check(0, "")
	testkit.Contains(t, check(1, mainName), mainName+" does not trust", "expired")
	for _, p := range platforms {
		testkit.Contains(t, check(1, p.name()), p.name()+" does not trust")
	}
}
