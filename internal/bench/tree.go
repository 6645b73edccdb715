//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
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

const section = "## What happens\n\nThe `parse` function drops a *trailing* element, as [the report](https://example.com/report) says.\n" +
	"It has done so since the rewrite, and no test covers the case.\n\n- one input\n- another input\n\n```python\n# a comment\nparse(\"a, b\")\n```\n\n"

// makeTree writes a catalogue of n recipes with the proportions of the real
// one: 5 KB READMEs, a fifth with roundtrip.json, and most in layer 1.
func makeTree(root string, n int) error {
	body := strings.Repeat(section, 5000/len(section))
	layers := []string{"1_wasm", "1_wasm", "1_wasm", "1_wasm", "2_docker", "2_docker", "3_thirdway"}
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
	}
	rows := make([]string, projects)
	for i := range rows {
		rows[i] = fmt.Sprintf(`"project%[1]d": {"display_name": "Project %[1]d", "tagline": "A library that parses things.", "homepage": "https://example.com/%[1]d/"}`, i)
	}
	write(filepath.Join(root, layout.Overlay), `{"projects": {`+strings.Join(rows, ",\n")+"}}\n")
	return err
}
