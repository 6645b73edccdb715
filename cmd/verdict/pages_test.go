//go:build linux

package main

import (
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// outcomes returns each result of a run as "status: message", by slug.
func outcomes(t *testing.T, out string) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, r := range rows(t, out) {
		all[r.Slug] = r.Status + ": " + r.Message
	}
	return all
}

func TestRunOfPages(t *testing.T) { inEveryBrowser(t, testRunOfPages) }

func TestRunOfPagesInWholeChromium(t *testing.T) {
	t.Parallel()
	testRunOfPages(t, "chromium", wholeChromium)
}

func testRunOfPages(t *testing.T, browser, flag string) {
	root, out := recipeTree(t), t.TempDir()
	writeRecipe(t, root, 1, "abacus-1", "", testkit.Files{"index.html": afterScript(t, 1, "reproduced", "")})
	writeRecipe(t, root, 1, "abacus-2", "", testkit.Files{"index.html": afterScript(t, 9, "reproduced", "")})
	writePyodide(t, root, 3, pyodide(t, ""))
	testkit.Run(t, root, 1, browsing(t, "run", flag, "--out", out, "--jobs=2"))
	got := outcomes(t, out)
	testkit.Equal(t, "as-expected: ", got["abacus-1"])
	testkit.Contains(t, got["abacus-2"], "broken: the envelope's bug.issue is 9")
	testkit.Equal(t, "as-expected: ", got["abacus-3"])
	_, err := png.Decode(strings.NewReader(testkit.Read(t, out, "screenshots/abacus-2.png")))
	testkit.Must(t, err)
	names := map[string]string{"chromium": "Chrome", "firefox": "Firefox", "webkit": "WebKitGTK"}
	testkit.Contains(t, testkit.Read(t, out, "report.json"), `"browser": "`+names[browser]+" ")
}

func TestPagesShareNoState(t *testing.T) { inEveryBrowser(t, testPagesShareNoState) }

// Each page looks for what another may have left on an origin that both know, and then leaves all that it can.
func testPagesShareNoState(t *testing.T, _, flag string) {
	url := servePage(t, afterScript(t, 1, "reproduced", `
		const database = () => new Promise((done) => {
			const r = indexedDB.open("d"); r.onupgradeneeded = () => done(false); r.onsuccess = () => done(true);
		});
		globalThis.seen = [document.cookie, localStorage.length, sessionStorage.length, await database(),
			(await globalThis.caches?.keys())?.length,
			(await navigator.serviceWorker?.getRegistrations())?.length].filter(Boolean).length;
		document.cookie = "a=b; max-age=999"; localStorage.a = sessionStorage.a = 1;
		await globalThis.caches?.open("c"); await navigator.serviceWorker?.register("empty.js");
		await pause(500); globalThis.done = true`,
		`= "reproduced"`, `= globalThis.done && seen === 0 ? "reproduced" : "unreproduced"`))
	root := recipeTree(t)
	for n := range 4 {
		page := `<script>location = "` + url + `"</script>`
		writeRecipe(t, root, 1, fmt.Sprint("abacus-x", n), "", testkit.Files{"index.html": page})
	}
	testkit.Run(t, root, 0, browsing(t, "run", flag, "--jobs=2"))
}

func TestAllPages(t *testing.T) { inEveryBrowser(t, testAllPages) }

func testAllPages(t *testing.T, _, flag string) {
	root, out, base := recipeTree(t), t.TempDir(), image(t, "")
	page := func(verdict, script string) string { return afterScript(t, 0, verdict, script) }
	showsSnapshot := afterScript(t, 0, "reproduced",
		`globalThis.shown = (await (await fetch("verdict.json")).json()).verdict`,
		`= "reproduced"`, "= shown", `"abacus"`, `"box"`)
	want := map[string]string{}
	add := func(layer int, slug, members, outcome string, files testkit.Files) {
		if layer > 1 {
			files["Dockerfile"] = "FROM " + base + "\nENV NAME=" + slug + "\n" +
				files["Dockerfile"] + "\nCMD " + showsBug
		}
		writeRecipe(t, root, layer, slug, members, files)
		want[slug] = outcome
	}
	add(1, "abacus-same", "", "as-expected", testkit.Files{
		"index.html":    page("reproduced", ""),
		"i18n.ja.json":  "",
		"index.ja.html": page("reproduced", ""),
	})
	add(1, "abacus-other", "", "abacus-other/index.ja.html gives unreproduced, but the recipe is reproduced",
		testkit.Files{
			"index.html":    page("reproduced", ""),
			"i18n.ja.json":  "",
			"index.ja.html": page("unreproduced", ""),
		})
	add(1, "abacus-image", "", "broken: src/layer1_x/abacus-image/a.png is missing", testkit.Files{
		"index.html": page("reproduced",
			`await Object.assign(new Image(), { src: "a.png" }).decode().catch(() => pause(10))`),
	})
	add(1, "abacus-late", "", "as-expected", testkit.Files{
		"index.html": page("reproduced", `setTimeout(() => fetch("late"), 20)`),
	})
	add(1, "abacus-sheet", "", "abacus-sheet/a.css is missing", testkit.Files{
		"index.html": afterScript(t, 0, "reproduced", "", "<title>", "<link rel=stylesheet href=a.css><title>"),
	})
	add(1, "abacus-picture", "", "abacus-picture/a.png is missing", testkit.Files{
		"index.html": afterScript(t, 0, "reproduced", "", "<p id", "<img src=a.png><p id"),
	})
	add(1, "abacus-wheels", "", "as-expected", testkit.Files{
		"index.html": afterScript(t, 0, "reproduced", "", "</script>", `await fetch("wheels/manifest.json"); `+
			`__VIVARIUM_RESULT__.timing.finished_at = new Date(Date.now() + 5)</script>`),
	})
	fresh := newSlug(t)
	add(2, fresh, "", "as-expected",
		testkit.Files{"index.html": showsSnapshot, "verdict.json": snapshotOf("unreproduced", 1)})
	add(2, newSlug(t), `, "expected_runtime": "dockr"`, `runtime.name is "browser", but the recipe's is "dockr"`,
		testkit.Files{"index.html": showsSnapshot})
	add(3, newSlug(t), "", "as-expected: not replayed",
		testkit.Files{"index.html": showsSnapshot, "verdict.json": published})
	add(3, newSlug(t), "", "Dockerfile does not build",
		testkit.Files{"Dockerfile": "COPY absent /", "verdict.json": published})
	const smoke = "src/layer1_x/_shared/_test"
	testkit.Write(t, root+"/"+smoke+"/index.html", page("reproduced", ""))
	want[smoke] = "as-expected"

	testkit.Run(t, root, 1, browsing(t, "run", flag, "--all-pages", "--build", "--page", smoke+"/", "--out", out,
		"--confirm=1"))
	got := outcomes(t, out)
	testkit.Equal(t, len(want), len(got))
	for slug := range want {
		testkit.Contains(t, got[slug], want[slug])
		wantBroken := regexp.MustCompile("dockr|missing|gives").MatchString(want[slug])
		testkit.Equal(t, wantBroken, strings.HasPrefix(got[slug], "broken: "))
	}
	testkit.Equal(t, snapshotOf("unreproduced", 1), testkit.Read(t, root, "src/layer2_x", fresh, "verdict.json"))
	testkit.Contains(t, testkit.Read(t, out, "report.html"),
		`href="https://github.com/o/n/tree/main/src/layer1_x/abacus-same"`,
		`href="https://example.com/abacus/issues/1"`,
		"· Podman ")
	refused := testkit.Run(t, root, 2, exec.Command("verdict", "run", "--page=src"))
	testkit.Contains(t, refused.Stderr, "has no index.html that the site publishes")
}

func TestMissingBrowserSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	empty, noDisplay := t.TempDir(), t.TempDir()
	testkit.Script(t, noDisplay+"/WebKitWebDriver", "")
	for _, c := range [][3]string{
		{"firefox", empty, "firefox-esr"},
		{"webkit", empty, "webkit2gtk-driver"},
		{"webkit", noDisplay, "xvfb"},
	} {
		cmd := exec.Command("verdict", "page", "http://127.0.0.1:1/", "--browser", c[0])
		cmd.Env = []string{"PATH=" + c[1]}
		testkit.Contains(t, testkit.Run(t, "", 2, cmd).Stderr, "\n  Install ", c[2])
	}
}

func TestHeadlessShellIsTriedFirst(t *testing.T) {
	t.Parallel()
	url, whole := servePage(t, conforming(t)), t.TempDir()
	confineBrowser(t, whole, "echo whole >>$STARTED")
	testkit.Must(t, os.Remove(whole+"/chromium-headless-shell"))
	for _, c := range []struct{ name, script, want string }{
		{"chromium-headless-shell", `exec "$WHOLE" "$@"`, "shell\n"},
		{"chrome-headless-shell", "exit 1", "shell\nwhole\n"},
		{
			"chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
			`exec "$WHOLE" "$@"`, "shell\n",
		},
		{"unrelated", "", "whole\n"},
	} {
		bin, started := t.TempDir(), file(t, "started", "")
		testkit.Must(t, os.MkdirAll(filepath.Dir(bin+"/"+c.name), 0o777))
		// verdict sees only these programs, and the browsers see all.
		restore := "PATH=" + os.Getenv("PATH") + "\n"
		testkit.Script(t, bin+"/"+c.name, restore+"echo shell >>$STARTED; export STARTED=/dev/null; "+c.script)
		testkit.Script(t, bin+"/google-chrome", restore+`exec "$WHOLE" "$@"`)
		cmd := browsing(t, "page", url)
		cmd.Env = append(cmd.Env,
			"PATH="+bin, "PLAYWRIGHT_BROWSERS_PATH="+bin, "STARTED="+started, "WHOLE="+whole+"/google-chrome")
		testkit.Run(t, "", 0, cmd)
		testkit.Equal(t, c.want, testkit.Read(t, started))
	}
}
