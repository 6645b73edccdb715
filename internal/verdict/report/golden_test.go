package report_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/run"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
)

// ends returns an engine whose containers all end alike.
func ends(result engine.Result) *enginetest.Engine {
	result.Digest = "sha256:" + strings.Repeat("9", 64)
	return &enginetest.Engine{Behave: func(enginetest.Image) (engine.Result, error) { return result, nil }}
}

// shows returns a browser in which abacus-42 gives a verdict, and the others no longer reproduce.
func shows(v contract.Verdict) *browsertest.Browser {
	return &browsertest.Browser{Play: func(tab *browsertest.Tab) {
		p := tab.Own(contract.Unreproduced, `{"down":-3}`)
		if strings.HasSuffix(tab.URL, "/42/") {
			p = tab.Own(v, `{"down":-3}`)
		}
		p.Message = "round(-2.5) is -3."
		tab.Show(p)
	}}
}

func failingPages(tab *browsertest.Tab) {
	if strings.HasSuffix(tab.URL, "/1/") {
		tab.Show(browsertest.Settled(contract.Reproduced, "abacus", 2, "{}"))
		return
	}
	tab.Journal().Request("1", browser.Request{URL: "https://cdn.example.com/pyodide.mjs", Kind: browser.Code})
	tab.Journal().Response("1", http.StatusServiceUnavailable, "")
	tab.Show(tab.Own(contract.Unreproduced, "{}"))
}

func TestGoldenReports(t *testing.T) {
	const yes, no = contract.Reproduced, contract.Unreproduced
	published := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, strings.Replace(testkit.Snapshot, `"stdout": ""`, `"stdout": "adding\n1,5 + 1 = 16\n"`, 1))
	}))
	defer published.Close()
	crash := engine.Result{ExitCode: 1, StderrTail: "Traceback:\n  " + testkit.Hostile + "ModuleNotFoundError: lark"}

	for name, with := range map[string]runnertest.Fakes{
		"green":    {Browser: shows(yes)},
		"flaky":    {Browser: shows(yes), Engine: enginetest.InTurn("uur")},
		"flip":     {Browser: shows(no), Engine: ends(enginetest.Ends(no, "adding\n1,5 + 1 = 2,5\n"+testkit.Hostile))},
		"failures": {Browser: &browsertest.Browser{Play: failingPages}, Engine: ends(crash)},
	} {
		t.Run(name, func(t *testing.T) {
			w := sample.Open(t, sample.Join(
				sample.Another("abacus-1", `"language": "c", "expected_verdict": "unreproduced"`),
				testkit.Files{"genindex.toml": "pages_url = '" + published.URL + "'"},
			))
			opts := run.Options{Drift: true, Collector: report.Collector{Jobs: 1}}
			result, err := run.Run(t.Context(), w, with.Runner(t), opts)
			testkit.Must(t, err)
			for i := range result.Rows {
				result.Rows[i].DurationMS = 1200
			}
			dir := t.TempDir()
			testkit.Must(t, result.Write(dir))
			for extension, text := range map[string]string{
				".txt": result.Terminal(), ".md": result.Markdown(), ".html": testkit.Read(t, dir, "report.html"),
			} {
				testkit.Golden(t, name+extension, anyTime.ReplaceAllString(text, "2026-03-09T09:30:00Z"))
			}
		})
	}
}

var anyTime = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z`)
