//go:build linux

package main

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// jobScript returns a workflow of the manual as one script: the commands of our action, and the shell
// steps that have no condition. Values has that of each variable in an env.
func jobScript(t *testing.T, workflow string, values map[string]string) string {
	t.Helper()
	type variables map[string]string
	var doc struct {
		Jobs map[string]struct {
			Env   variables
			Steps []struct {
				If, Uses, Run string
				With, Env     variables
			}
		}
	}
	testkit.Must(t, yaml.Unmarshal([]byte(workflow), &doc))
	script := ""
	export := func(env variables) {
		for name, expression := range env {
			value, ok := values[name]
			if !ok {
				t.Fatalf("no value for %s", expression)
			}
			script += "export " + name + "='" + value + "'\n"
		}
	}
	for _, job := range doc.Jobs {
		export(job.Env)
		for _, step := range job.Steps {
			export(step.Env)
			if strings.HasPrefix(step.Uses, "vivarium-tools/genindex@") {
				script += strings.TrimSuffix("genindex "+cmp.Or(step.With["command"], "check"), "generate") + "\n"
			} else if step.If == "" {
				script += step.Run + "\n"
			}
		}
	}
	return script
}

// exampleOn returns a copy of the example catalogue whose images are built on a local one.
func exampleOn(t *testing.T, base string) string {
	t.Helper()
	root := testkit.Copy(t, testkit.Repo("testdata/catalogue"))
	for _, dir := range []string{"/src/layer2_docker/abacus-locale-comma", "/src/layer3_replay/torn-counter"} {
		dockerfile := testkit.Read(t, root, dir, "Dockerfile")
		testkit.Write(t, root+dir+"/Dockerfile", strings.Replace(dockerfile, "busybox:1.37", base, 1))
	}
	return root
}

// runOn runs a script that has both commands, a browser and the way's engine.
func runOn(t *testing.T, w way, root string, wantCode int, script string) testkit.Output {
	t.Helper()
	cmd := shell(t, "PATH="+w.bin+":$PATH\n"+script)
	cmd.Env = append(cmd.Env, w.env...)
	return testkit.Run(t, root, wantCode, cmd)
}

// commit commits all of a tree, and returns the commit.
func commit(t *testing.T, root string) string {
	t.Helper()
	const script = `git init -q && git add . && ` +
		`git -c user.name=test -c user.email=test@example.com commit -q --no-gpg-sign -m next && git rev-parse HEAD`
	return strings.TrimSpace(testkit.Run(t, root, 0, exec.Command("sh", "-c", script)).Stdout)
}

func TestDeployOfTheManual(t *testing.T) {
	t.Parallel()
	w := dockerd(t)
	r, base := newRegistry(t, &w), w.load(t, image(t, ""))
	needLogin := func(w http.ResponseWriter, req *http.Request) bool {
		user, password, _ := req.BasicAuth()
		isRefused := req.UserAgent() != "Go-http-client/1.1" && user+":"+password != "actor:secret"
		if isRefused {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		return isRefused
	}
	r.setGate(needLogin)
	w.env = append(w.env, "DOCKER_CONFIG="+t.TempDir(), "GITHUB_ACTOR=actor")
	testkit.Wrap(t, w.bin, "docker", `[[ $1 == build && $2 != --help ]] && echo >>`+w.bin+`/builds; exec "$real" "$@"`)
	root := exampleOn(t, base)
	testkit.Write(t, root+"/genindex.toml", "image_prefix = '"+r.host+"/o/n-'\n"+testkit.Read(t, root, "genindex.toml"))
	testkit.Write(t, root+"/.gitignore", "docs/doc_build\nsrc/layer2*/*/verdict.json")
	slugs := []string{"abacus-locale-comma", "abacus-2", "abacus-3"}
	for _, slug := range slugs[1:] {
		writeContainer(t, root, slug, base, showsBug)
		testkit.Write(t, root+"/src/layer2_x/"+slug+"/index.html", "")
	}
	// deploy returns how many images were built, and where each :latest is.
	deploy := func(wantCode int, before, sha string) (builds int, latest []string) {
		testkit.Write(t, w.bin+"/builds", "")
		testkit.Must(t, os.RemoveAll(root+"/docs/doc_build"))
		values := map[string]string{"TOKEN": "secret", "GENINDEX_REPO": "fork/bugs", "BEFORE": before}
		workflow := testkit.Example(t, "docs/migrating.md", "yaml", "name: Deploy")
		script := "GITHUB_SHA=" + sha + "\n" + jobScript(t, workflow, values)
		script = strings.ReplaceAll(script, "ghcr.io", r.host)
		out := runOn(t, w, root, wantCode, "rm -f src/layer2*/*/verdict.json\n"+script)
		testkit.Equal(t, false, strings.Contains(out.Stdout+out.Stderr, "secret"))
		for _, slug := range slugs {
			latest = append(latest, r.digest(t, slug, "latest"))
		}
		return len(testkit.Read(t, w.bin, "builds")), latest
	}
	staged := func(slug string) string {
		text := testkit.Read(t, root, "docs/doc_build/repro", strings.Replace(slug, "-", "/", 1), "verdict.json")
		s := decode[contract.Snapshot](t, text)
		return strings.ReplaceAll(s.ImageTag+" "+s.ImageDigest, r.host+"/o/n-"+slug, "")
	}

	// Nothing has changed, but nothing is published either.
	first := commit(t, root)
	builds, before := deploy(0, first, first)
	testkit.Equal(t, "3 :latest @"+before[1], fmt.Sprint(builds, " ", staged(slugs[1]), r.digest(t, slugs[1], first)))
	index := testkit.Read(t, root, "docs/site/public/api/recipes.json")
	testkit.Contains(t, index, "https://fork.github.io/bugs/repro/")

	writeContainer(t, root, slugs[1], base, "echo changed; "+showsBug)
	second := commit(t, root)
	builds, after := deploy(0, first, second)
	testkit.Equal(t, 1, builds)
	testkit.Equal(t, []string{before[0], r.digest(t, slugs[1], second), before[2]}, after)
	testkit.Equal(t, []string{":latest @" + after[0], ":" + second + " @" + after[1], ":latest @" + after[2]},
		[]string{staged(slugs[0]), staged(slugs[1]), staged(slugs[2])})
	about := w.run(t, "image", "inspect", "localhost/verdict/"+slugs[1])
	testkit.Contains(t, about, `licenses": "Apache-2.0"`, `revision": "`+second)

	// A registry that cannot tell stops the deploy.
	r.setGate(func(w http.ResponseWriter, req *http.Request) bool {
		isDown := strings.Contains(req.URL.Path, "/manifests/") && req.UserAgent() != "Go-http-client/1.1"
		if isDown {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return isDown || needLogin(w, req)
	})
	builds, last := deploy(2, second, second)
	testkit.Equal(t, fmt.Sprint(0, after), fmt.Sprint(builds, last))
}

func TestRegressionJobOfTheManual(t *testing.T) {
	t.Parallel()
	w := dockerd(t)
	root := exampleOn(t, w.load(t, image(t, "")))
	testkit.Write(t, root+"/src/layer1_wasm/_shared/_test/index.html", conforming(t))
	base := commit(t, root)
	job := func(weekly, base string) string {
		values := map[string]string{"IN_BROWSER": "google-chrome", "WEEKLY": weekly, "BASE": base}
		script := jobScript(t, testkit.Example(t, "docs/migrating.md", "yaml", "name: Regression"), values)
		return strings.ReplaceAll(script, "verdict run", "verdict run --pages-url "+closedPort())
	}
	testkit.Contains(t, runOn(t, w, root, 0, job("false", "")).Stdout, "5 as-expected")
	testkit.Contains(t, runOn(t, w, root, 0, job("false", base)).Stderr, "5 recipes not run: no change since "+base)
	// Only the weekly run asks the published site, which is down.
	testkit.Contains(t, runOn(t, w, root, 2, job("true", "")).Stdout, "1 no-verdict, 4 as-expected")
}
