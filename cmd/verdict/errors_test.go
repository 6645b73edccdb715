//go:build linux

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

// A mishap is what happens to a page before it says "unreproduced".
type mishap struct {
	head, script, file string // the last is the content of w.js and of w.txt
	cause              string // what the browser is quoted with, or "" if the fix stands
}

func mishaps(other string) map[string]mishap {
	return map[string]mishap{
		"a wrong integrity": {
			head:  `<script src="w.js" integrity="sha256-` + strings.Repeat("A", 43) + `="></script>`,
			cause: "w.js was not run",
		},
		"a fetch that the policy blocks": {
			head:   `<meta http-equiv="Content-Security-Policy" content="connect-src 'none'">`,
			script: `await fetch("w.js")`, cause: "Fetch API cannot load",
		},
		"a module that is plain text": {script: `await import("./w.txt")`, cause: "Failed to load module script"},
		"a script of the wrong type in a worker": {
			script: inClassic, file: `try { importScripts("w.txt") } catch {} postMessage(1)`,
			cause: "Refused to execute script",
		},
		"a library that does not parse": {head: `<script src="w.js"></script>`, file: "a b", cause: "SyntaxError"},
		"a frame that throws": {
			head:   `<iframe srcdoc="<script>throw new Error('in a frame')</script>"></iframe>`,
			script: "await pause(300)",
			cause:  "in a frame",
		},
		"a worker that throws": {script: inWorker, file: `throw new Error("in a worker")`, cause: "in a worker"},
		"a worker that is ended in onerror": {
			script: `const w = new Worker("w.js"); ` +
				`await new Promise((done) => { w.onerror = (e) => { e.preventDefault(); w.terminate(); done() } })`,
			file: `throw new Error("in a worker")`, cause: "in a worker",
		},
		"a worker's rejection": {
			script: inWorker, file: `Promise.reject(new Error("in a worker")); postMessage(1)`, cause: "in a worker",
		},
		"a rejection just before the verdict": {script: `Promise.reject(new Error("late"))`, cause: "late"},
		"an error that the page hides": {
			head: `<script>onerror = () => true; throw new Error("hidden")</script>`, cause: "hidden",
		},

		"a caught exception": {script: `throw new Error("caught")`},
		"what the page logs": {
			script: `console.error("its own"); ` + inWorker, file: `console.error(1); postMessage(1)`,
		},
		"a rejection handled late": {
			script: `const p = Promise.reject(1); await pause(100); p.catch(() => {}); await pause(100)`,
		},
		"an error afterwards":      {script: `setTimeout(() => { throw new Error("afterwards") }, 300)`},
		"an error that is allowed": {head: `<script>throw new Error("as expected")</script>`},
		"another site's script":    {head: `<script src="` + other + `/a.js"></script>`},
		"a blocked image": {
			head:   `<meta http-equiv="Content-Security-Policy" content="img-src 'none'"><img src="a.png">`,
			script: "await pause(100)",
		},
		"a refused service worker": {script: `await navigator.serviceWorker.register("w.js", { scope: "/" })`},
	}
}

func TestBrowsersOwnErrorIsNoFix(t *testing.T) {
	t.Parallel()
	root, out, cases := recipeTree(t), t.TempDir(), mishaps(cdn(t))
	names := slices.Sorted(maps.Keys(cases))
	for i, name := range names {
		c := cases[name]
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", i+1), `, "expected_verdict": "unreproduced"`, testkit.Files{
			"index.html": afterScript(t, i+1, "unreproduced", c.script, "<title>", c.head+"<title>"),
			"w.js":       c.file,
			"w.txt":      c.file,
		})
	}
	testkit.Run(t, root, 2, browsing(t, "run", "--out", out, "--allow-failed=*as expected*"))
	got := outcomes(t, out)
	for i, name := range names {
		t.Run(name, func(t *testing.T) {
			row := got[fmt.Sprint("abacus-", i+1)]
			if cases[name].cause == "" {
				testkit.Equal(t, "as-expected: ", row)
			} else {
				testkit.Contains(t, row, "no-verdict: the browser reports: ", cases[name].cause)
			}
		})
	}
}
