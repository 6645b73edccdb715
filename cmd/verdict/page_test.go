//go:build linux

package main

import (
	"cmp"
	"fmt"
	"image/png"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/chromium"
)

type pageReport struct {
	URL, Message, Detail string
	Verdict              *string
	Conforms             bool
	Problems             []struct{ Code, Message string }
	Result               *struct{ Result struct{ Sum float64 } }
}

// conforming returns the manual's page, with pairs of old and new text replaced.
func conforming(t *testing.T, pairs ...string) string {
	t.Helper()
	page := testkit.Example(t, "docs/contract.md", "html", "vivarium-contract")
	for i := 0; i+1 < len(pairs); i += 2 {
		testkit.Contains(t, page, pairs[i])
		page = strings.Replace(page, pairs[i], pairs[i+1], 1)
	}
	return page
}

// addWasm is a WebAssembly module that exports add(i32, i32).
const addWasm = "\x00asm\x01\x00\x00\x00" + "\x01\x07\x01\x60\x02\x7f\x7f\x01\x7f" + "\x03\x02\x01\x00" +
	"\x07\x07\x01\x03add\x00\x00" + "\x0a\x09\x01\x07\x00\x20\x00\x20\x01\x6a\x0b"

// servePage returns the URL of a site whose front page is page.
func servePage(t *testing.T, page string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, page)
		case "/add.wasm":
			w.Header().Set("Content-Type", "application/wasm")
			_, _ = io.WriteString(w, addWasm)
		case "/empty.js":
			w.Header().Set("Content-Type", "text/javascript")
		case "/nothing":
			w.WriteHeader(http.StatusNoContent)
		case "/never":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// confineBrowser puts in bin the two sorts of Chromium, under the names that are looked
// for first. They can reach nothing but loopback, and first run the commands.
func confineBrowser(t *testing.T, bin string, commands ...string) {
	t.Helper()
	testkit.Long(t)
	whole, err := exec.LookPath("google-chrome")
	if err != nil {
		whole = testkit.Need(t, "chromium")
	}
	shell, _ := exec.LookPath("chromium-headless-shell") // only the tests that name it need it
	for name, program := range map[string]string{
		"google-chrome":           whole,
		"chromium-headless-shell": cmp.Or(shell, whole),
	} {
		start := "exec " + strconv.Quote(program) + ` --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" "$@"`
		testkit.Script(t, bin+"/"+name, strings.Join(commands, "\n")+"\n"+start)
	}
}

// newTab returns one of a Chromium that the test drives itself, and that ends with the test.
func newTab(t *testing.T) browser.Tab {
	t.Helper()
	bin := t.TempDir()
	confineBrowser(t, bin)
	b, err := chromium.Start(t.Context(), bin+"/google-chrome")
	testkit.Must(t, err)
	t.Cleanup(b.Close)
	tab, err := b.NewTab(t.Context())
	testkit.Must(t, err)
	t.Cleanup(tab.Close)
	return tab
}

// inEveryBrowser runs a test once for each protocol, with the flag that chooses its browser.
func inEveryBrowser(t *testing.T, test func(t *testing.T, name, flag string)) {
	t.Parallel()
	for _, name := range []string{"chromium", "firefox", "webkit"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			switch name {
			case "chromium":
				test(t, name, "--browser=chromium-headless-shell")
			case "firefox":
				needFirefox(t)
				test(t, name, "--browser=firefox")
			case "webkit":
				testkit.Need(t, "WebKitWebDriver")
				testkit.Need(t, "Xvfb")
				test(t, name, "--browser=webkit")
			}
		})
	}
}

// wholeChromium chooses the browser that people have, in place of the headless shell.
const wholeChromium = "--browser=google-chrome"

// keepFew drops all cases but the named ones, unless the browser is Chromium. The others take seconds to start.
func keepFew[Case any](browser string, cases map[string]Case, names ...string) map[string]Case {
	maps.DeleteFunc(cases, func(name string, _ Case) bool {
		return browser != "chromium" && !slices.Contains(names, name)
	})
	return cases
}

// browsing returns a verdict command that may start a browser. When the test
// ends, no process or temporary file of that may be left.
func browsing(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	bin := t.TempDir()
	confineBrowser(t, bin)
	tmp, err := os.MkdirTemp("", "vt") // a short name, so that verdict keeps all its files in it
	testkit.Must(t, err)
	t.Cleanup(func() {
		testkit.Equal(t, nil, testkit.Names(t, tmp))
		testkit.Must(t, os.RemoveAll(tmp))
		eventually(t, func() bool { return processes(tmp+"/") == nil })
	})
	cmd := exec.Command("verdict", args...)
	// Firefox and WebKit are kept to loopback by a proxy that is not there.
	cmd.Env = append(os.Environ(), testkit.PathWith(bin),
		"LANG=C.UTF-8", "LC_ALL=", "LC_CTYPE=", "LANGUAGE=", "DISPLAY=", "WAYLAND_DISPLAY=",
		"http_proxy=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "no_proxy=", "NO_PROXY=", "TMPDIR="+tmp)
	return cmd
}

func TestPageWithWebAssembly(t *testing.T) {
	t.Parallel()
	// Like Vivarium's own pages, it fetches what it runs, and sets the envelope after the verdict.
	url := servePage(t, conforming(t,
		"const sum = 0.1 + 0.2;", `const pause = () => new Promise((wake) => setTimeout(wake, 300));
		await pause();
		const { instance } = await WebAssembly.instantiateStreaming(fetch("add.wasm"));
		const sum = instance.exports.add(Number(location.search.slice(1)), 1);`,
		"[0.30000000000000004, 0.3]", "[-2147483648, 2]",
		"globalThis.__VIVARIUM_RESULT__", "await pause(); globalThis.__VIVARIUM_RESULT__"))
	for _, c := range []struct {
		addend, verdict string
		sum             float64
	}{{"2147483647", "reproduced", -2147483648}, {"1", "unreproduced", 2}} {
		out := testkit.Run(t, "", 0, browsing(t, "page", url+"?"+c.addend, "--expect", c.verdict))
		got := decode[pageReport](t, out.Stdout)
		testkit.Equal(t, &c.verdict, got.Verdict)
		testkit.Equal(t, c.sum, got.Result.Result.Sum)
		testkit.Contains(t, out.Stdout, `"conforms": true,`+"\n"+`  "problems": [],`)
		testkit.Contains(t, out.Stderr, "the page says: The sum is")
	}
}

func TestPageThatConforms(t *testing.T) { inEveryBrowser(t, testPageThatConforms) }

func testPageThatConforms(t *testing.T, browser, flag string) {
	cases := map[string][]string{
		"as in the manual": nil,
		"a language": {
			"const started",
			`if (new Intl.Locale(navigator.language).baseName !== "en-US") await new Promise(() => {}); const started`,
		},
		"an alert":        {"<title>", "<script>alert(1); confirm(2)</script><title>"},
		"a stuck image":   {"<p id", `<img src="never"><iframe src="absent"></iframe><p id`},
		"a flood of logs": {"<title>", "<script>for (let i = 0; i < 5000; i++) console.log(i)</script><title>"},
		"a spare script":  {"<title>", `<script src="absent.js"></script><title>`},
		"slow, with a request": {
			"const started",
			`import("./absent.js").catch(() => {}); ` +
				`await fetch("never", { signal: AbortSignal.timeout(7000) }).catch(() => {}); const started`,
		},
		"a reload": {
			"const started",
			`if (!location.search) { location.search = "?again"; await new Promise(() => {}); } const started`,
		},
		"more in its result": {
			"    result,",
			`result: { sum, half: "\ud83d" }, later: 1, evidence: { exit_code: null },`,
		},
	}
	for name, pairs := range keepFew(browser, cases, "a language", "an alert", "a stuck image", "a reload") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, url := t.TempDir(), servePage(t, conforming(t, pairs...))
			cmd := browsing(t, "page", flag, url, "--timeout=1m", "--out=report.json", "--screenshot=page.png")
			testkit.Run(t, dir, 0, cmd)
			got := decode[pageReport](t, testkit.Read(t, dir, "report.json"))
			testkit.Equal(t, [2]string{url, "The sum is 0.30000000000000004."}, [2]string{got.URL, got.Message})
			_, err := png.Decode(strings.NewReader(testkit.Read(t, dir, "page.png")))
			testkit.Must(t, err)
		})
	}
}

func TestPageThatBreaksAClause(t *testing.T) { inEveryBrowser(t, testPageThatBreaksAClause) }

func testPageThatBreaksAClause(t *testing.T, browser, flag string) {
	cases := map[string]struct{ old, new, codes, mention string }{
		"no meta tag":    {`name="vivarium-contract"`, `name="other"`, "meta-tag", "clause 1: the head has no"},
		"wrong meta tag": {`content="v1"`, `content="v2"`, "meta-tag", `found "v2"`},
		"old value": {
			`? "reproduced"`, `? "pass"`,
			"verdict-element", `clause 2: in data-verdict of #verdict, "pass" is an old name`,
		},
		"no element": {
			`id="verdict"`, `id="other"`,
			"verdict-element verdict-global envelope", "has no #verdict",
		},
		"global disagrees": {`_VERDICT__ = verdict`, `_VERDICT__ = "unreproduced"`, "verdict-global", "clause 3"},
		"malformed":        {`issue: 1`, `issue: "1"`, "envelope", `"issue" must be a number`},
		"too deep": {
			`{ sum }`, `{ sum: JSON.parse("[".repeat(63) + "]".repeat(63)) }`,
			"envelope", "limit of 64 levels",
		},
		"circular":    {`{ sum }`, `{ globalThis }`, "envelope", "cannot be written as JSON"},
		"no envelope": {`__VIVARIUM_RESULT__`, `other`, "envelope", "clause 4: __VIVARIUM_RESULT__ holds no envelope"},
	}
	for name, c := range keepFew(browser, cases, "no element") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := servePage(t, conforming(t, c.old, c.new))
			out := testkit.Run(t, "", 1, browsing(t, "page", flag, "--expect=any", url))
			got := decode[pageReport](t, out.Stdout)
			var codes []string
			for _, p := range got.Problems {
				codes = append(codes, p.Code)
			}
			testkit.Equal(t, c.codes, strings.Join(codes, " "))
			testkit.Contains(t, out.Stdout, `"verdict": null`, `"conforms": false`)
			testkit.Contains(t, out.Stderr, c.mention)
		})
	}
}

func TestPageWithNoVerdict(t *testing.T) { inEveryBrowser(t, testPageWithNoVerdict) }

func testPageWithNoVerdict(t *testing.T, browser, flag string) {
	closed := httptest.NewServer(nil)
	closed.Close()
	start := func(script string) string {
		return servePage(t, conforming(t, "const started", script+"; const started"))
	}
	cases := map[string]struct {
		url, timeout string
		mentions     []string
	}{
		"404":         {servePage(t, "") + "absent", "5m", []string{"status 404"}},
		"sent to 404": {start(`location = "absent"; await new Promise(() => {})`), "5m", []string{"status 404"}},
		"closed port": {closed.URL, "5m", []string{"the page did not load"}},
		"no answer":   {servePage(t, "") + "never", "8s", []string{"timed out after 8s"}},
		"pending": {
			start(`throw new Error("no \x1b[2Jruntime")`), "8s",
			[]string{"still pending", "the page says: Running…", `no \x1b[2Jruntime`},
		},
		"no script": {
			servePage(t, conforming(t, `type="module">`, `type="module" src="repro.js">`)), "5m",
			[]string{"/repro.js (status 404) did not load"},
		},
		"no import":    {start(`import "./shared.js"`), "5m", []string{"/shared.js (status 404) did not load"}},
		"endless loop": {start("for (;;) {}"), "8s", []string{"endless loop"}},
		"an error": {
			servePage(t, conforming(t, "===", "!==", "{ sum }", `{ baseline: { error: "BadZipFile" } }`)), "5m",
			[]string{`result.baseline.error: BadZipFile`},
		},
		"a third result": {
			servePage(t, conforming(t, "sum = 0.1 + 0.2", "sum = 1")), "5m", []string{"1 is neither result"},
		},
		"gave up": {
			servePage(t, conforming(t, "===", "!==", "__VIVARIUM_RESULT__", "other")), "5m",
			[]string{`"unreproduced" with no envelope`},
		},
	}
	for name, c := range keepFew(browser, cases, "404", "closed port", "endless loop") {
		t.Run(name, func(t *testing.T) {
			if browser != "chromium" && c.timeout == "8s" { // it takes seconds to start
				c.timeout = "25s"
			}
			t.Parallel()
			path := file(t, "report.json", "old")
			out := testkit.Run(t, t.TempDir(), 2, browsing(t, "page", flag, c.url,
				"--expect=any", "--timeout", c.timeout, "--out", path, "--screenshot=page.png"))
			testkit.Contains(t, out.Stderr, c.mentions...)
			testkit.Equal(t, "old", testkit.Read(t, path))
		})
	}
}

func TestInterruptedPageLeavesNothing(t *testing.T) {
	inEveryBrowser(t, testInterruptedPageLeavesNothing)
}

func testInterruptedPageLeavesNothing(t *testing.T, _, flag string) {
	asked := make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<script>for (;;) {}</script>")
		asked <- struct{}{}
	}))
	defer server.Close()
	cmd := browsing(t, "page", flag, server.URL)
	wait := testkit.Start(t, "", cmd)
	eventually(t, func() bool { return len(asked) > 0 })
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	testkit.Contains(t, wait(2).Stderr, "no verdict: interrupted")
}

func TestCaptureLayer1(t *testing.T) {
	t.Parallel()
	url := servePage(t, conforming(t))
	described := manifest(t, 1, fmt.Sprintf("page_url = %q", url))
	out := testkit.Run(t, "", 0, browsing(t, "capture", "--manifest", described))
	testkit.Equal(t, true, decode[pageReport](t, out.Stdout).Conforms)

	// The index expects the other verdict. Chromium cannot use so long a TMPDIR.
	index := file(t, "recipes.json", indexOf(strings.TrimSuffix(url, "/")))
	cmd := browsing(t, "capture", "--slug=page-1", "--index", index)
	long := filepath.Dir(file(t, strings.Repeat("long", 25)+"/x", ""))
	cmd.Env = append(cmd.Env, "TMPDIR="+long)
	testkit.Contains(t, testkit.Run(t, "", 1, cmd).Stderr, "reproduced, but unreproduced was expected")
	testkit.Equal(t, []string{"x"}, testkit.Names(t, long))
}

func TestPageOfAnotherRecipe(t *testing.T) {
	t.Parallel()
	url := servePage(t, conforming(t,
		"element.textContent", `globalThis.__VIVARIUM_VERDICT_MESSAGE__ = "why ##[error]"; element.textContent`))
	for entry, mention := range map[string]string{
		`"project": "abacus", "issue": 1, "expected_runtime": "browser"`: "",

		`"project": "quill"`:            `bug.project is "abacus", but the recipe's is "quill"`,
		`"expected_runtime": "pyodide"`: "runtime.name",
	} {
		const format = `{"index": "v1", "recipes": [{"slug": "a", "layer": 1, "page_url": %q, %s}]}`
		index := file(t, "recipes.json", fmt.Sprintf(format, url, entry))
		out := testkit.Run(t, "", min(len(mention), 1), browsing(t, "capture", "--slug=a", "--index", index))
		testkit.Contains(t, out.Stderr, mention, `the page says: why ##\[error]`)
		testkit.Equal(t, mention != "", strings.Contains(out.Stdout, `"code": "wrong-recipe"`))
		testkit.Equal(t, "why ##[error]", decode[pageReport](t, out.Stdout).Detail)
		testkit.Equal(t, false, strings.Contains(out.Stdout, "##["))
	}
}

func TestLargeEnvelope(t *testing.T) {
	t.Parallel()
	url := servePage(t, conforming(t, "{ sum }", "{ sum, many: Array(2e6).fill(123) }"))
	out := testkit.Run(t, "", 0, browsing(t, "page", url))
	testkit.Equal(t, 2_000_000, strings.Count(out.Stdout, " 123"))
}

func TestClosedPipeLeavesNothing(t *testing.T) {
	t.Parallel()
	r, w, err := os.Pipe()
	testkit.Must(t, err)
	defer w.Close()
	r.Close()
	cmd := browsing(t, "page", servePage(t, conforming(t)))
	cmd.Stdout = w
	cmd.Stderr = w
	testkit.Equal(t, 2, testkit.ExitCode(cmd.Run()))
}

func TestNextRunRemovesAKilledOnesProfile(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{}, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `<p id="verdict" data-verdict="pending">`)
		if r.URL.Path == "/" { // and not the icon
			asked <- struct{}{}
		}
	}))
	defer server.Close()
	live := browsing(t, "page", server.URL)
	tmp := strings.TrimPrefix(live.Env[len(live.Env)-1], "TMPDIR=")
	beside := func(url string) *exec.Cmd {
		cmd := exec.Command("verdict", "page", url)
		cmd.Env = live.Env
		return cmd
	}
	wait := testkit.Start(t, "", live)
	eventually(t, func() bool { return len(asked) >= 1 })
	own := testkit.Names(t, tmp)

	killed := beside(server.URL)
	testkit.Must(t, killed.Start())
	eventually(t, func() bool { return len(asked) >= 2 })
	testkit.Must(t, killed.Process.Kill())
	_ = killed.Wait()
	eventually(t, func() bool { return processes(fmt.Sprintf("-%d-", killed.Process.Pid)) == nil })
	testkit.Equal(t, 2, len(testkit.Names(t, tmp)))

	testkit.Run(t, "", 0, beside(servePage(t, conforming(t))))
	testkit.Equal(t, own, testkit.Names(t, tmp))
	testkit.Must(t, live.Process.Signal(os.Interrupt))
	wait(2)
}

// The browser shows no error page for it, and just stays blank.
func TestAnswerThatIsNoPageFailsAtOnce(t *testing.T) {
	t.Parallel()
	out := testkit.Run(t, "", 2, browsing(t, "page", servePage(t, "")+"nothing"))
	testkit.Contains(t, out.Stderr, "the page did not load", "ERR_ABORTED")
}

func TestCrashedTabInFirefox(t *testing.T) {
	t.Parallel()
	needFirefox(t)
	var isRunning atomic.Bool
	beacon := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { isRunning.Store(true) }))
	defer beacon.Close()
	page := afterScript(t, 1, "reproduced", `fetch("`+beacon.URL+`"); await pause(1e6)`)
	cmd := browsing(t, "page", "--browser=firefox", servePage(t, page))
	wait := testkit.Start(t, "", cmd)
	eventually(t, isRunning.Load)
	for _, pid := range descendants(cmd.Process.Pid) {
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); strings.HasPrefix(string(name), "Isolated Web") {
			testkit.Must(t, syscall.Kill(pid, syscall.SIGKILL))
		}
	}
	testkit.Contains(t, wait(2).Stderr, "the page has crashed")
}

func descendants(ancestor int) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range paths {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", ancestor)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(append(pids, pid), descendants(pid)...)
		}
	}
	return pids
}
