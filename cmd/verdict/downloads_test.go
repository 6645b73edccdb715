//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// afterScript returns a page of the recipe abacus-N that runs a script,
// and then gives a verdict whatever has come of that.
func afterScript(t *testing.T, n int, verdict, script string, pairs ...string) string {
	t.Helper()
	const helpers = `const reply = (w) => new Promise((done) => { w.onmessage = w.onerror = done; }), ` +
		`pause = (ms) => new Promise((done) => setTimeout(done, ms));`
	return conforming(t, append([]string{
		"const started", helpers + "try { " + script + " } catch {} const started",
		`sum === wrong ? "reproduced" : "unreproduced"`, strconv.Quote(verdict), "issue: 1", fmt.Sprint("issue: ", n),
	}, pairs...)...)
}

// cdn returns the URL of another origin. A path that starts with a status gets that,
// /once/ fails the first time, /slow never answers, /half never ends, and the rest is an empty script.
func cdn(t *testing.T) string {
	t.Helper()
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/javascript")
		first, _, _ := strings.Cut(r.URL.Path[1:], "/")
		status, _ := strconv.Atoi(first)
		switch {
		case status != 0:
			w.WriteHeader(status)
		case first == "once" && asked.Add(1) == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case first == "slow":
			<-r.Context().Done()
		case first == "half":
			_, _ = io.WriteString(w, "// the start")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, "// nothing")
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func closedPort() string {
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL
}

type download struct {
	script, worker string
	failure        string // a pattern for what makes it no verdict, or ""
}

const (
	inWorker   = `await reply(new Worker("w.js", { type: "module" }))`
	inClassic  = `await reply(new Worker("w.js"))`
	underRelay = `await navigator.serviceWorker.register("w.js"); ` +
		`while (!navigator.serviceWorker.controller) await pause(20); `
	relayingProxy = `onactivate = (e) => e.waitUntil(clients.claim()); ` +
		`onfetch = (e) => e.respondWith(fetch(e.request));`
)

func downloads(other, closed string) map[string]download {
	const refused = `\(\S*CONNECTION_REFUSED\)`
	thenPost := func(script string) string { return "try { " + script + " } catch {} postMessage(1)" }
	frame := func(url string) string {
		return `await new Promise((onload) => document.body.append(` +
			`Object.assign(document.createElement("iframe"), { src: "` + url + `", onload })))`
	}
	giveUp := `await fetch("` + other + `/slow", { signal: AbortSignal.timeout(100) })`
	return map[string]download{
		"an import": {
			script:  `await import("` + closed + `/runtime.js?token=secret")`,
			failure: `/runtime.js ` + refused,
		},
		"a script tag": {
			script: `await new Promise((onerror) => document.head.append(` +
				`Object.assign(document.createElement("script"), { src: "` + other + `/404/a.js", onerror })))`,
			failure: `/404/a.js \(status 404\)`,
		},
		"a fetch, 404": {script: `await fetch("` + other + `/404/a.whl")`, failure: `/404/a.whl \(status 404\)`},
		"an XHR, 503": {
			script: `const x = new XMLHttpRequest(); ` +
				`x.open("GET", "` + strings.Replace(other, "//", "//me:secret@", 1) + `/503/a", false); x.send()`,
			failure: `/503/a \(status 503\)`,
		},
		"a worker's import": {
			script:  inWorker,
			worker:  thenPost(`await import("` + closed + `/runtime.js")`),
			failure: `/runtime.js ` + refused,
		},
		"a static import": {inWorker, `import "` + closed + `/runtime.js"`, `/runtime.js ` + refused},
		"importScripts":   {inClassic, thenPost(`importScripts("` + other + `/404/a.js")`), `/404/a.js \(status 404\)`},
		"a worker's worker": {
			script: inWorker,
			worker: `if (!self.name) ` +
				`new Worker("w.js", { type: "module", name: "inner" }).onmessage = () => postMessage(1); ` +
				`else { ` + thenPost(`await fetch("`+other+`/503/a")`) + " }",
			failure: `/503/a \(status 503\)`,
		},
		"a shared worker": {
			script:  `await reply(new SharedWorker("w.js").port)`,
			worker:  `onconnect = (e) => fetch("` + other + `/404/a").finally(() => e.ports[0].postMessage(1))`,
			failure: `/404/a \(status 404\)`,
		},
		"a service worker": {
			script:  underRelay,
			worker:  `oninstall = (e) => e.waitUntil(fetch("` + other + `/404/a")); ` + relayingProxy,
			failure: `/404/a \(status 404\)`,
		},
		"no worker": {script: `await reply(new Worker("absent.js"))`, failure: `/absent.js is missing`},
		"no worker, waiting": {
			script:  `new Worker("absent.js", { type: "module" }); await new Promise(() => {})`,
			failure: `/absent.js is missing`,
		},
		"a sandboxed frame": {
			script: `document.body.append(Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts",
			srcdoc: "<script>fetch('` + other + `/404/a').finally(() => parent.postMessage(1, '*'))<\/script>" })); ` +
				`await reply(globalThis)`,
			failure: `/404/a \(status 404\)`,
		},
		"cancelled": {script: giveUp, failure: `/slow \(cancelled\)`},
		"cancelled, then a reload": {
			script: `if (!location.search) { try { ` + giveUp + ` } catch {} ` +
				`await pause(100); location.search = "?again"; await pause(1e6) }`,
			failure: `/slow \(cancelled\)`,
		},
		"a lost race": {
			script:  `await Promise.race([import("` + other + `/slow"), pause(100)])`,
			failure: `/slow \(still open\)`,
		},
		"half a body": {
			script:  `await Promise.race([(await fetch("` + other + `/half")).text(), pause(100)])`,
			failure: `/half \(still open\)`,
		},
		"terminated": {
			script:  `const w = new Worker("w.js"); await reply(w); await pause(200); w.terminate()`,
			worker:  `fetch("` + other + `/slow"); postMessage(1)`,
			failure: `/slow \((still open|cancelled)\)`,
		},
		"a frame": {script: frame(other + "/404/a"), failure: `/404/a \(status 404\)`},
		"CORS": {
			script:  `await fetch("` + other + `/a", { credentials: "include" })`,
			failure: `/a \(net::ERR_FAILED\)`,
		},
		"a worklet": {
			script:  `await new OfflineAudioContext(1, 1, 44100).audioWorklet.addModule("absent.js")`,
			failure: `/absent.js is missing`,
		},
		"a socket": {script: `await reply(new WebSocket("` + closed + `"))`, failure: `CONNECTION_REFUSED`},
		"a failed preload": {
			script: `document.head.insertAdjacentHTML("beforeend", "<link rel=preload as=fetch href=absent>"); ` +
				`await pause(100)`,
			failure: `/absent is missing`,
		},
		"then a reload": {
			script:  `if (!location.search) { await fetch("absent"); location.search = "?again"; await pause(1e6) }`,
			failure: `/absent is missing`,
		},

		"decoration": {
			script: `document.head.insertAdjacentHTML("beforeend", ` +
				`'<link rel=icon href=a.png><link rel=stylesheet href=a.css><img src=b.png>');
			await fetch("a.js.map"); await new FontFace("f", "url(a.woff)").load().catch(() => {}); await pause(200)`,
		},
		"a head, a 204":      {script: `await fetch("w.js", { method: "HEAD" }); await fetch("` + other + `/204")`},
		"an unread body":     {script: `await fetch("` + other + `/a")`},
		"a beacon":           {script: `navigator.sendBeacon("` + closed + `"); await pause(100)`},
		"a frame that loads": {script: frame(other + "/a")},
		"a shared worker that loads": {
			script: `await reply(new SharedWorker("w.js").port)`,
			worker: `onconnect = (e) => e.ports[0].postMessage(1)`,
		},
		"open preloads": {
			script: `document.head.insertAdjacentHTML("beforeend",
			'<link rel=preload as=fetch crossorigin href=` + other + `/slow/a>` +
				`<link rel=modulepreload href=` + other + `/slow/b>'); await pause(100)`,
		},
		"a busy worker": {inClassic, `postMessage(1); for (;;) {}`, ""},
		"an ended worker": {
			script: `const w = new Worker("w.js", { type: "module" }); await reply(w); w.terminate()`,
			worker: `await import("` + other + `/a.js"); await (await fetch("` + other + `/a")).text(); ` +
				`postMessage(1); for (;;) {}`,
		},
		"a reload": {
			script: `if (!sessionStorage.again) { sessionStorage.again = 1; ` +
				`fetch("` + other + `/slow").catch(() => {}); new Worker("w.js");
			await pause(300); location.reload(); fetch("` + other + `/slow/b").catch(() => {}); await pause(1e6) }`,
			worker: `fetch("` + other + `/slow/c")`,
		},
		"failed, then not":  {script: `await fetch("` + other + `/once/a"); await fetch("` + other + `/once/a")`},
		"after the verdict": {script: `queueMicrotask(async () => { await fetch("late"); })`},
		"too wide a scope":  {`await navigator.serviceWorker.register("w.js", { scope: "/" })`, "// nothing", ""},
		"a relayed image": {
			script: underRelay + `await Object.assign(new Image(), { src: "a.png" }).decode()`,
			worker: relayingProxy,
		},
		"allowed by a flag":  {script: `await fetch("probe/flag.json?x=1")`},
		"allowed by a table": {script: `await fetch("` + other + `/404/table")`},
		"replaced built-ins": {
			script: `Array.from = Object.keys = Object.fromEntries = Array.prototype.some = Array.prototype.map = ` +
				`String.prototype.slice = JSON.stringify = () => { throw 1 }`,
		},
	}
}

func TestFailedDownloadIsNoFix(t *testing.T) { inEveryBrowser(t, testFailedDownloadIsNoFix) }

func TestFailedDownloadIsNoFixInWholeChromium(t *testing.T) {
	t.Parallel()
	testFailedDownloadIsNoFix(t, "chromium", wholeChromium)
}

func testFailedDownloadIsNoFix(t *testing.T, browser, flag string) {
	root, out := recipeTree(t), t.TempDir()
	cases, names, allowed := downloads(cdn(t), closedPort()), map[string]string{}, "nothing"
	isBlind := browser == "firefox" || browser == "webkit"
	isUnseen := func(name string) bool {
		return browser == "webkit" ||
			isBlind && slices.Contains([]string{"a shared worker", "a service worker", "CORS"}, name)
	}
	switch browser {
	case "firefox":
		delete(cases, "a beacon") // it shows one as it does a fetch
	case "webkit":
		// Its driver needs most of the page's built-in functions itself.
		cases = map[string]download{
			"an import":           cases["an import"],
			"a replaced built-in": {script: "Array.from = null"},
		}
	}
	for name, c := range cases {
		n := len(names) + 1
		slug := fmt.Sprint("abacus-", n)
		names[slug] = name
		page := afterScript(t, n, "unreproduced", c.script)
		writeRecipe(t, root, 1, slug, "", testkit.Files{"index.html": page, "w.js": c.worker})
		if name == "allowed by a table" {
			allowed = slug
		}
	}
	testkit.Write(t, root+"/genindex.toml", "[allow_failed]\n"+allowed+" = ['http://*/404/table']")
	cmd := browsing(t, "run", "--out", out, flag, "--timeout=2m", "--allow-failed=probe/*.json", "--confirm=1")
	printed := testkit.Run(t, root, 1, cmd)

	report := decode[struct {
		Recipes []struct {
			row
			Failed []struct{ URL, Failure string } `json:"failed_requests"`
		}
	}](t, testkit.Read(t, out, "report.json"))
	testkit.Equal(t, len(cases), len(report.Recipes))
	for _, r := range report.Recipes {
		name := names[r.Slug]
		if strings.Contains(r.Message, "timed out") {
			t.Errorf("%s: %s", name, r.Message)
		}
		// A busy Firefox may not have begun a request by the time that the page gives up on it.
		isMissed := isBlind && r.Status == "unexpected" && strings.Contains(cases[name].script, "(100)")
		if want := cases[name].failure; want == "" || isUnseen(name) || isMissed {
			saysBlind := strings.Contains(r.Message, "cannot show all failed requests")
			got := fmt.Sprint(name, ": ", r.Status, " ", r.Failed, " ", saysBlind)
			testkit.Equal(t, fmt.Sprint(name, ": unexpected [] ", isBlind), got)
		} else if r.Status != "no-verdict" || len(r.Failed) != 1 || !regexp.MustCompile(want).MatchString(r.Message) {
			t.Errorf("%s: got %+v, want no verdict with %s", name, r, want)
		} else if !strings.HasSuffix(want, "is missing") { // the cure for a missing file is to add it
			testkit.Contains(t, r.Message, "[allow_failed]")
		}
	}
	testkit.Equal(t, !isBlind, strings.Contains(testkit.Read(t, out, "report.html"), "may be fixed upstream"))
	if all := printed.Stdout + printed.Stderr + testkit.Read(t, out, "report.html"); strings.Contains(all, "secret") {
		t.Errorf("a credential or a query is shown:\n%s", all)
	}
}

func TestFailedDownloadOfOnePage(t *testing.T) {
	t.Parallel()
	const script = `await fetch("absent.json?secret")`
	out := testkit.Run(t, "", 0, browsing(t, "page", servePage(t, afterScript(t, 1, "reproduced", script))))
	testkit.Contains(t, out.Stderr, "warning: http://", "/absent.json (status 404) did not load")
	testkit.Contains(t, out.Stdout, `/absent.json",`+"\n"+`      "failure": "status 404"`)

	url := servePage(t, afterScript(t, 1, "unreproduced", script))
	described := manifest(t, 1, fmt.Sprintf("page_url = %q", url))
	out = testkit.Run(t, "", 2, browsing(t, "page", url))
	testkit.Contains(t, out.Stderr, "no verdict", "/absent.json (status 404)")
	testkit.Run(t, "", 2, browsing(t, "capture", "--manifest", described))
	testkit.Run(t, "", 1, browsing(t, "capture", "--manifest", described, "--allow-failed=absent.json"))

	another := manifest(t, 1, fmt.Sprintf("page_url = %q", servePage(t, afterScript(t, 2, "reproduced", ""))))
	out = testkit.Run(t, "", 1, browsing(t, "capture", "--manifest", another))
	testkit.Contains(t, out.Stderr, "bug.issue is 2", "[wrong-recipe]")
}

// pyodide serves npm's package of that name, but for one file.
func pyodide(t *testing.T, missing string) string {
	t.Helper()
	files := http.FileServer(http.Dir(testkit.NodeModule(t, "pyodide")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.URL.Path == "/"+missing {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "public, max-age=31536000")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// writePyodide writes a recipe that runs Python in a module worker, and takes any failure for a fix, as real ones do.
func writePyodide(t *testing.T, root string, n int, cdn string) {
	t.Helper()
	writeRecipe(t, root, 1, fmt.Sprint("abacus-", n), "", testkit.Files{
		"index.html": afterScript(t, n, "unreproduced", `globalThis.answer = (`+inWorker+`).data`,
			`= "unreproduced"`, `= answer === 2 ? "reproduced" : "unreproduced"`),
		"w.js": `try { const { loadPyodide } = await import("` + cdn + `/pyodide.mjs");
			postMessage((await loadPyodide()).runPython("round(2.5)")) } catch { postMessage(null) }`,
	})
}

func TestRealPyodide(t *testing.T) {
	t.Parallel()
	root, out := recipeTree(t), t.TempDir()
	whole := pyodide(t, "")
	withoutWasm := pyodide(t, "pyodide.asm.wasm")
	for i, cdn := range []string{whole, closedPort(), withoutWasm} {
		writePyodide(t, root, i+1, cdn)
	}
	// These three find the bug fixed. One ends its worker, one reloads itself,
	// and one asks for a file after its verdict.
	for i, pairs := range [][]string{
		{inWorker, `await (async (w) => { const e = await reply(w); w.terminate(); return e })` +
			`(new Worker("w.js", { type: "module" }))`},
		{"globalThis.answer", `if (!sessionStorage.again) { sessionStorage.again = 1; ` +
			`new Worker("w.js", { type: "module" });
			await pause(150); location.reload(); await pause(1e6) } globalThis.answer`},
		{"</script>", `await fetch("wheels/manifest.json")</script>`},
	} {
		slug := fmt.Sprint("abacus-", i+4)
		writePyodide(t, root, i+4, whole)
		edits := strings.NewReplacer(append(pairs, "answer === 2", "answer !== 2")...)
		page := edits.Replace(testkit.Read(t, root, "src/layer1_x", slug, "index.html"))
		writeRecipe(t, root, 1, slug, `, "expected_verdict": "unreproduced"`, testkit.Files{"index.html": page})
	}
	testkit.Run(t, root, 2, browsing(t, "run", "--out", out, "--jobs=1"))
	got := rows(t, out)
	want := row{Slug: "abacus-1", Status: "as-expected", Verdict: "reproduced", Expected: "reproduced"}
	testkit.Equal(t, want, got[0])
	testkit.Contains(t, fmt.Sprint(got[1]), "no-verdict", "/pyodide.mjs (net::ERR_CONNECTION_REFUSED)")
	testkit.Contains(t, fmt.Sprint(got[2]), "no-verdict", "/pyodide.asm.wasm (status 404)")
	for _, r := range got[3:] {
		testkit.Equal(t, row{Slug: r.Slug, Status: "as-expected", Verdict: "unreproduced", Expected: "unreproduced"}, r)
	}
	testkit.Equal(t, false, strings.Contains(fmt.Sprint(got), "timed out"))
}

func TestNoFalseAlarmInManyPages(t *testing.T) {
	t.Parallel()
	root, other := recipeTree(t), cdn(t)
	for n := 1; n <= 50; n++ {
		verdict := []string{"reproduced", "unreproduced"}[n%2]
		script := []string{
			"",
			`await import("` + other + `/a.js")`,
			inWorker,
			`fetch("` + other + `/a")`,
			`queueMicrotask(() => fetch("late"))`,
		}[n%5]
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n), `, "expected_verdict": "`+verdict+`"`,
			testkit.Files{"index.html": afterScript(t, n, verdict, script), "w.js": "postMessage(1)"})
	}
	out := testkit.Run(t, root, 0, browsing(t, "run", "--jobs=4"))
	testkit.Contains(t, out.Stdout, "50 recipes: 50 as-expected")
	testkit.Equal(t, false, strings.Contains(out.Stdout, "warning"))
}

func TestNoPageStallsAnother(t *testing.T) {
	t.Parallel()
	root, out := recipeTree(t), t.TempDir()
	const flood = `for (let i = 0; i < 30000; i++) history.replaceState(null, "", "?" + i)`
	for n, script := range []string{flood, "", "for (;;) console.log(1)", "", "", ""} {
		page := afterScript(t, n+1, "reproduced", script)
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n+1), "", testkit.Files{"index.html": page})
	}
	testkit.Run(t, root, 2, browsing(t, "run", "--out", out, "--jobs=2", "--timeout=15s"))
	for _, r := range rows(t, out) {
		want := fmt.Sprint(r.Slug, r.Slug != "abacus-3", r.Message)
		testkit.Equal(t, want, fmt.Sprint(r.Slug, r.Status == "as-expected", r.Message))
	}
}

func TestStoppedBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	root, bin := recipeTree(t), t.TempDir()
	confineBrowser(t, bin, "echo $$ >>"+bin+"/started")
	var asked atomic.Int32
	stopper := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if asked.Add(1) == 1 {
			started, _ := os.ReadFile(bin + "/started")
			if pid, err := strconv.Atoi(strings.TrimSpace(string(started))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGSTOP)
			}
		}
	}))
	defer stopper.Close()
	for n := 1; n <= 3; n++ {
		page := afterScript(t, n, "reproduced", `await fetch("`+stopper.URL+`")`)
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n), "", testkit.Files{"index.html": page})
	}
	out := testkit.Run(t, root, 0, browsing(t, "run", "--jobs=2", "--browser", bin+"/google-chrome"))
	testkit.Contains(t, out.Stdout, "3 as-expected")
	testkit.Equal(t, true, strings.Count(testkit.Read(t, bin, "started"), "\n") > 1)
}

func TestBrowserThatFailsToStartIsRetried(t *testing.T) {
	t.Parallel()
	root, bin := recipeTree(t), t.TempDir()
	confineBrowser(t, bin, "mkdir "+bin+"/tried && exit 1")
	writeRecipe(t, root, 1, "abacus-1", "", testkit.Files{"index.html": conforming(t)})
	out := testkit.Run(t, root, 0, browsing(t, "run", "--retries=2", "--browser", bin+"/google-chrome"))
	testkit.Contains(t, out.Stderr, "on try 2, after no verdict: the browser ")
}

// deepWasm exports down(n), which calls itself n times.
const deepWasm = "\x00asm\x01\x00\x00\x00" + "\x01\x06\x01\x60\x01\x7f\x01\x7f" + "\x03\x02\x01\x00" +
	"\x07\x08\x01\x04down\x00\x00" +
	"\x0a\x17\x01\x15\x00\x20\x00\x45\x04\x7f\x41\x00\x05\x20\x00\x41\x01\x6b\x10\x00\x41\x01\x6a\x0b\x0b"

func TestBrowserIsTheOneThatVisitorsHave(t *testing.T) {
	t.Parallel()
	var downloads atomic.Int32
	runtime := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "public, max-age=31536000")
		downloads.Add(1)
	}))
	defer runtime.Close()
	root := recipeTree(t)
	// So deep a recursion fits on the stack only once V8 has inlined the function into itself.
	script := `await (await fetch("` + runtime.URL + `", { cache: "no-store" })).text();
		const { down } = (await WebAssembly.instantiateStreaming(fetch("deep.wasm"))).instance.exports;
		for (let i = 0; i < 200 && !globalThis.fits; i++) {
			for (let j = 0; j < 1000; j++) down(100);
			await pause(20);
			try { globalThis.fits = down(60000) === 60000 } catch {}
		}`
	for n := 1; n <= 2; n++ {
		page := afterScript(t, n, "reproduced", script,
			`= "reproduced"`, `= globalThis.fits ? "reproduced" : "unreproduced"`)
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n), "", testkit.Files{"index.html": page, "deep.wasm": deepWasm})
	}
	testkit.Run(t, root, 0, browsing(t, "run", "--jobs=1"))
	testkit.Equal(t, 2, downloads.Load())
}
