//go:build linux

package main

import (
	"cmp"
	"net/http"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// jobScript returns a workflow of the manual as one script: the commands of our action, and the shell
// steps that have no condition. Values says what each expression in a step's env stands for.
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
			value, ok := values[strings.Trim(expression, "${} ")]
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
		testkit.Write(t, root+dir+"/Dockerfile", strings.Replace(testkit.Read(t, root, dir, "Dockerfile"), "busybox:1.37", base, 1))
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

func TestDeployJobsOfTheManual(t *testing.T) {
	t.Parallel()
	const slug, staged = "abacus-locale-comma", "docs/doc_build/repro/abacus/locale-comma/verdict.json"
	w := dockerd(t)
	r, base := newRegistry(t, &w), w.load(t, image(t, ""))
	r.setGate(func(w http.ResponseWriter, req *http.Request) bool {
		user, password, _ := req.BasicAuth()
		isRefused := user+":"+password != "actor:secret"
		if isRefused {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		return isRefused
	})
	w.env = append(w.env, "DOCKER_CONFIG="+t.TempDir(), "GITHUB_ACTOR=actor", "GITHUB_SHA=c0ffee")
	deploy := func(part string) (root, printed string) {
		root = exampleOn(t, base)
		testkit.Must(t, os.Remove(root+"/src/layer2_docker/"+slug+"/verdict.json"))
		testkit.Write(t, root+"/genindex.toml", "image_prefix = '"+r.host+"/o/n-'\n"+testkit.Read(t, root, "genindex.toml"))
		script := jobScript(t, testkit.Example(t, "docs/migrating.md", "yaml", part), map[string]string{"github.token": "secret", "github.repository": "fork/bugs"})
		out := runOn(t, w, root, 0, strings.ReplaceAll(script, "ghcr.io", r.host))
		return root, out.Stdout + out.Stderr
	}

	root, _ := deploy("--no-push")
	testkit.Contains(t, testkit.Read(t, root, staged), `"image_digest": "sha256:`)
	testkit.Contains(t, testkit.Read(t, root, "docs/site/public/api/recipes.json"), "https://fork.github.io/bugs/repro/")

	root, printed := deploy("docker login")
	r.gate.Store(nil)
	testkit.Contains(t, testkit.Read(t, root, staged), `/o/n-`+slug+`:c0ffee"`, `/o/n-`+slug+"@"+r.digest(t, slug, "latest")+`"`)
	testkit.Equal(t, false, strings.Contains(printed, "secret"))
}

func TestRegressionJobOfTheManual(t *testing.T) {
	t.Parallel()
	w := dockerd(t)
	root := exampleOn(t, w.load(t, image(t, "")))
	testkit.Write(t, root+"/src/layer1_wasm/_shared/_test/index.html", conforming(t))
	w.env = append(w.env, "GENINDEX_PAGES_URL="+closedPort())
	job := func(weekly string) string {
		values := map[string]string{"matrix.browser": "google-chrome", "github.event_name == 'schedule'": weekly}
		return jobScript(t, testkit.Example(t, "docs/workflows.md", "yaml", "schedule"), values)
	}
	testkit.Contains(t, runOn(t, w, root, 0, job("false")).Stdout, "5 as-expected")
	testkit.Contains(t, w.run(t, "images"), "localhost/verdict/torn-counter")
	// Only the weekly run asks the published site, which is down.
	testkit.Contains(t, runOn(t, w, root, 2, job("true")).Stdout, "1 no-verdict, 4 as-expected")
}
