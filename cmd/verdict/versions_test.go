//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestWhichReleasesHaveTheBugAsTheManualSays(t *testing.T) {
	t.Parallel()
	root := filepath.Join(t.TempDir(), "tree")
	testkit.Must(t, os.CopyFS(root, os.DirFS(testkit.Repo("testdata/catalogue"))))
	before, cmd := commit(t, root), shell(t, testkit.Example(t, "docs/versions.md", "sh", "verdict versions"))
	cmd.Env = append(cmd.Env, "GITHUB_STEP_SUMMARY="+root+"/../summary")
	out := testkit.Run(t, root, 1, cmd)
	testkit.Contains(t, out.Stdout, testkit.Example(t, "docs/versions.md", "text", "Fixed in"),
		"round(-2.5) is -3", `verdict versions abacus-42 --list 1.0,1.1,1.2,1.3,1.4,1.5 --pin 'release = "{}"'`)
	testkit.Contains(t, out.Stderr, `abacus-42/repro.js:4: const release = "1.2";`)
	testkit.Equal(t, out.Stdout, testkit.Read(t, root, "../summary"))
	testkit.Contains(t, testkit.Read(t, root, "../bisect/logs/abacus-42@1.4.txt"), "unreproduced")
	testkit.Equal(t, "", testkit.Run(t, root, 0, exec.Command("git", "diff", before)).Stdout)
}

func TestVersionsOfAPageFromTheRealNPM(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "npm")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		version := path.Base(r.URL.Path)
		switch version {
		case "abacus":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"name": "abacus", "dist-tags": {"latest": "1.4.0"}, "versions": {
				"1.1.0": {}, "1.2.0": {}, "1.2.1": {}, "1.3.0": {}, "1.4.0": {"name": "abacus", "version": "1.4.0"}},
				"time": {"1.1.0": "2021-01-01T00:00:00Z", "1.2.0": "2022-01-01T00:00:00Z",
				"1.2.1": "2025-01-01T00:00:00Z",
				"1.3.0": "2023-01-01T00:00:00Z", "1.4.0": "2024-01-01T00:00:00Z"}}`)
		case "1.3.0":
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, version)
		}
	}))
	defer server.Close()
	root := recipeTree(t)
	testkit.Write(t, root+"/package.json",
		`{"devEngines": {"runtime": {"name": "bun"}, "packageManager": {"name": "bun"}}}`)
	page := afterScript(t, 1, "reproduced",
		`globalThis.loaded = await (await fetch("`+server.URL+`/lib/1.2.0")).text()`,
		`= "reproduced"`, `= loaded === "1.2.0" ? "reproduced" : "unreproduced"`, "{ sum }", "{ loaded }")
	writeRecipe(t, root, 1, "abacus-1", "", testkit.Files{"index.html": page, "repro.py": "abacus==1.2.0"})
	verdict := func(code int, args ...string) string {
		cmd := browsing(t, append(args, "--confirm=2", "--timeout=1m")...)
		cmd.Env = append(cmd.Env, "npm_config_registry="+server.URL, "npm_config_cache="+t.TempDir(),
			"no_proxy=127.0.0.1", "npm_config_noproxy=127.0.0.1",
			"npm_config_update_notifier=false", "NODE_DISABLE_COMPILE_CACHE=1")
		return testkit.Run(t, root, code, cmd).Stdout
	}
	testkit.Contains(t, verdict(1, "versions", "abacus-1", "--pin=/lib/{}", "--from=npm:abacus"),
		"Introduced in **1.2.0**", "Fixed after 1.2.0, and at the latest in 1.4.0", "Backported to **1.2.1**",
		"No verdict: 1.3.0.")
	testkit.Contains(t, verdict(2, "versions", "abacus-1", "--pin=abacus=={}", "--from=npm:abacus"),
		"does not name the release 1.4.0")
}

func TestVersionsOfAContainerFromItsTags(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w way) {
		r, root, slug := newRegistry(t, &w), recipeTree(t), newSlug(t)
		for tag, script := range map[string]string{
			"8-slim": showsFix, "9-slim": showsBug, "10-slim": showsBug, "11-slim": showsFix, "12": showsBug,
		} {
			name := r.host + "/lib:" + tag
			w.run(t, "tag", w.load(t, image(t, "echo lib "+tag+"; "+script)), name)
			w.run(t, "push", name)
		}
		// The step between COPY and RUN stays behind unless it is removed on purpose.
		dockerfile := "FROM " + r.host + "/lib:9-slim AS first\nENV MARK=" + slug + "\n" +
			"FROM first\nCOPY . /\nRUN ! grep -q 8-slim /check\n# other:9\nCMD sh /run.sh\n"
		writeRecipe(t, root, 2, slug, "", testkit.Files{"Dockerfile": dockerfile, "check": "lib:9-slim"})
		versions := func(code int, args ...string) string {
			args = append([]string{"versions", slug, "--engine", w.client, "--confirm=2"}, args...)
			return testkit.Run(t, root, code, w.command("verdict", args...)).Stdout
		}
		testkit.Contains(t, versions(1, "--pin=lib:{}-slim", "--from=image:"+r.host+"/lib"),
			"Fixed in **11**", "No verdict: 8.")
		testkit.Contains(t, versions(2, "--pin=other:{}", "--list=9,10"), "does not name the release 10")
		for id := range strings.FieldsSeq(w.run(t, "images", "--all", "--quiet")) {
			if about := w.run(t, "image", "inspect", id); strings.Contains(about, slug) {
				t.Errorf("an image is left: %s", about)
			}
		}
	})
}
