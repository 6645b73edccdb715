//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

const metadata = `{
  "schema_version": 1,
  "language": "python",
  "symptom": "wrong-result-for-case-%d",
  "severity": "regression",
  "tags": ["%s", "parser", "edge-case", "unicode"],
  "expected_verdict": "reproduced",
  "expected_runtime": "pyodide"
}
`

const roundtrip = `{
  "schema_version": 1,
  "slug": "%[1]s-%[2]d",
  "upstream_issue": "https://example.com/%[1]s/%[1]s/issues/%[2]d",
  "vivarium_pr": "https://example.com/catalogue/pull/%[2]d",
  "fork": {"owner": "contributor", "repo": "%[1]s", "branch": "fix-%[2]d"},
  "status": "verifying",
  "updated_at": "2026-05-17T22:45:00Z",
  "notes": [
    "Reduced from the upstream report — the input \"a, b\" is enough to show the fault in the pinned release.",
    "The page runs the baseline and the candidate side by side, so that a reader can see the difference at once.",
    "The candidate passes the project's own tests, and the reproduction no longer shows the fault with it applied."
  ]
}
`

const section = "## What happens\n\nThe `parse` function drops a *trailing* element, as [the " +
	"report](https://example.com/report) says.\n" +
	"It has done so since the rewrite, and no test covers the case.\n\n- one input\n- another input\n\n```python\n# " +
	"a comment\nparse(\"a, b\")\n```\n\n"

// A shape says how a tree differs from the usual one.
type shape struct {
	whole  bool     // it also has the pages, scripts and snapshots that generating does not read
	worker string   // if not empty, each page first waits for a worker with this script
	layers []string // that its recipes are in, in turns

	hasGitignores bool // one in each recipe
}

// makeTree writes a catalogue of n recipes with the proportions of the real
// one: 5 KB READMEs, a fifth with roundtrip.json, and most in layer 1.
func makeTree(root string, n int, s shape) error {
	body, layers := strings.Repeat(section, 5000/len(section)), s.layers
	if layers == nil {
		layers = []string{"1_wasm", "1_wasm", "1_wasm", "1_wasm", "2_docker", "2_docker", "3_thirdway"}
	}
	projects := max(n/10, min(n, 15))
	var err error
	write := func(path, content string) {
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o777)
		}
		if err == nil {
			err = os.WriteFile(path, []byte(content), 0o666)
		}
	}
	for i := range n {
		project := fmt.Sprint("project", i%projects)
		dir := fmt.Sprintf("%s/src/layer%s/%s-%d/", root, layers[i%len(layers)], project, i)
		write(dir+"README.md", fmt.Sprintf("# Reproduction — %[1]s/%[1]s#%[2]d\n\n%[3]s", project, i, body))
		write(dir+layout.Metadata, fmt.Sprintf(metadata, i, project))
		if i%5 == 0 {
			write(dir+layout.Roundtrip, fmt.Sprintf(roundtrip, project, i))
		}
		if s.hasGitignores {
			write(dir+".gitignore", "*.log\n/tmp/\n")
		}
		if s.whole {
			files := runnable(layers[i%len(layers)][0], project, i)
			if s.worker != "" {
				files["repro.js"] = pyodideStart + files["repro.js"]
				files["worker.js"] = s.worker
			}
			for name, content := range files {
				write(dir+name, content)
			}
		}
	}
	rows := make([]string, projects)
	for i := range rows {
		rows[i] = fmt.Sprintf(
			`"project%[1]d": {"display_name": "Project %[1]d", "tagline": `+
				`"A library that parses things.", "homepage": "https://example.com/%[1]d/"}`, i)
	}
	write(filepath.Join(root, layout.Overlay), `{"projects": {`+strings.Join(rows, ",\n")+"}}\n")
	return err
}

const page = `<!doctype html>
<meta charset="utf-8">
<meta name="vivarium-contract" content="v1">
<title>A reproduction</title>
<p id="verdict" data-verdict="pending">Running…</p>
<script type="module" src="./repro.js"></script>
`

const script = `const now = new Date();
globalThis.__VIVARIUM_VERDICT__ = document.getElementById("verdict").dataset.verdict =
  0.1 + 0.2 !== 0.3 ? "reproduced" : "unreproduced";
globalThis.__VIVARIUM_RESULT__ = {
  contract: "v1", bug: { project: %q, issue: %d, upstream_url: "https://example.com/" }, result: {},
  runtime: { name: "pyodide", version: "1", extras: {} }, timing: { started_at: now, finished_at: now, duration_ms: 0 },
};
`

const snapshot = `{"contract": "v1", "verdict": "reproduced", "exit_code": 0, "image_tag": "example/%s-%d:1",
"image_digest": "", "captured_at": "2026-05-17T22:45:00Z", "stdout": "", "stderr_tail": ""}
`

// runnable returns the files that a recipe of a layer has beside its README and JSON.
func runnable(layer byte, project string, issue int) map[string]string {
	files := map[string]string{
		layout.Page: page + strings.Repeat("<p>The <code>parse</code> function drops a trailing element.</p>\n", 60),
		"repro.js":  fmt.Sprintf(script, project, issue),
	}
	if layer >= '2' {
		files[layout.Dockerfile] = "FROM alpine:3.19\nCOPY repro.sh /\nCMD [\"sh\", \"/repro.sh\"]\n"
		files["repro.sh"] = strings.Repeat("echo a step\n", 60)
	}
	if layer == '3' {
		files[layout.Trace] = "https://example.com/trace\n"
		files[layout.Snapshot] = fmt.Sprintf(snapshot, project, issue)
	}
	return files
}
