package render

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
)

var update = flag.Bool("update", false, "write the golden files")

// golden compares the forms of a report with testdata/NAME.EXTENSION.
func golden(t *testing.T, name string, forms map[string]string) {
	t.Helper()
	for extension, got := range forms {
		path := "testdata/" + name + "." + extension
		if *update {
			testkit.Write(t, path, got)
		}
		testkit.Equal(t, testkit.Read(t, path), got)
	}
}

// A script gives each target an outcome in place of a runner.
type script func(runner.Target) runner.Outcome

func (s script) Run(_ context.Context, t runner.Target) runner.Outcome   { return s(t) }
func (s script) Build(_ context.Context, t runner.Target) runner.Outcome { return s(t) }
func (script) Versions() (browser, engine string)                        { return "Chrome 156", "Podman 4.3" }

// hostile is output that must stay text in every form.
const hostile = "<script>x</script> | `a` \x1b[2J\n::error::no\n"

func container(v contract.Verdict, day int, stdout string) runner.Outcome {
	s := contract.Snapshot{
		Contract: "v1", Verdict: v, ImageTag: "example/abacus-locale-comma:latest", Stdout: stdout,
		ImageDigest: "sha256:" + strings.Repeat(fmt.Sprint(day), 64),
		CapturedAt:  fmt.Sprintf("2026-03-0%dT09:30:00Z", day),
	}
	o := runner.Outcome{Verdict: v, Runs: runner.Runs{Reproduced: 1}}
	if v == contract.Unreproduced {
		s.ExitCode, o.Runs = 1, runner.Runs{Unreproduced: 5}
	}
	return o.WithSnapshot(s)
}

func pageThat(v contract.Verdict, says string) runner.Outcome {
	report := &page.Report{Detail: says, Runtime: "pyodide 0.29.3", Result: []byte(`{"result": {"down":-3}}`)}
	if v == contract.Unreproduced {
		return runner.Outcome{Verdict: v, Report: report, Runs: runner.Runs{Unreproduced: 5}}
	}
	return runner.Outcome{Verdict: v, Report: report}
}

func asItExpects(t runner.Target) runner.Outcome {
	if t.URL != "" {
		return pageThat(t.Expected, "")
	}
	return container(t.Expected, 9, "")
}

func choose(t *testing.T, changes testkit.Files, opts suite.Options) *suite.Suite {
	t.Helper()
	opts.Jobs, opts.Config.Timeout = 1, time.Minute
	s, err := suite.Choose(sample.Open(t, changes), opts)
	testkit.Must(t, err)
	return s
}

func TestGoldenRuns(t *testing.T) {
	before := container(contract.Reproduced, 2, "adding\n1,5 + 1 = 16\n")
	published := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(before.Document)
	}))
	defer published.Close()
	for name, run := range map[string]script{
		"green": asItExpects,
		"flip": func(t runner.Target) runner.Outcome {
			if t.URL != "" {
				return pageThat(contract.Unreproduced, "round(-2.5) is -3.")
			}
			return container(contract.Unreproduced, 9, "adding\n1,5 + 1 = 2,5\n"+hostile)
		},
		"flaky": func(t runner.Target) runner.Outcome {
			o := asItExpects(t)
			if t.URL == "" {
				o.Warnings = []string{"the recipe is flaky: the bug showed in 1 of 3 runs"}
			}
			return o
		},
		"failures": func(t runner.Target) runner.Outcome {
			if t.URL == "" {
				traceback := "Traceback:\n  " + hostile + "ModuleNotFoundError: lark"
				_, err := engine.Judge(engine.Result{ExitCode: 1, StderrTail: traceback}, engine.ExitCodes{1})
				return runner.Outcome{Err: err}
			} else if t.Identity.Issue == 1 {
				unset := page.Problem{Code: "verdict-global", Message: "clause 3: __VIVARIUM_VERDICT__ is not set"}
				return runner.Outcome{Report: &page.Report{Problems: []page.Problem{unset}}}
			}
			down := finding.Fail("https://cdn.example.com/pyodide.mjs (status 503) did not load",
				"try again once it is there", "the page is still pending")
			return runner.Outcome{Err: down, Report: &page.Report{Message: "Loading…"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			changes := sample.Join(
				sample.Another("abacus-1", `"language": "c", "expected_verdict": "unreproduced"`),
				testkit.Files{"genindex.toml": "pages_url = '" + published.URL + "'"},
			)
			report := choose(t, changes, suite.Options{Drift: true}).Run(t.Context(), run, func(suite.Progress) {})
			report.Date, report.Commit = "2026-03-09T09:30:00Z", "c0ffee"
			for i := range report.Results {
				report.Results[i].DurationMS = 1200
			}
			golden(t, name, map[string]string{
				"txt":  Terminal(report),
				"md":   Markdown(report),
				"html": written(t, "report.html", report),
			})
		})
	}
}

func TestGoldenComparison(t *testing.T) {
	result := compare.Result{
		Original: container(contract.Reproduced, 2, "a\nb\n"),
		Branch:   container(contract.Unreproduced, 9, "a\n"+hostile),
	}
	golden(t, "compare", map[string]string{"md": Comparison("abacus-locale-comma", result, contract.Unreproduced)})
}

func TestGoldenVersions(t *testing.T) {
	var list []string
	for minor := range 24 {
		list = append(list, fmt.Sprint("1.", 30+minor))
	}
	question := suite.Question{Source: versions.Source{Pin: "busybox:{}", List: list}, Say: func(string) {}}
	run := script(func(t runner.Target) runner.Outcome {
		switch version := string(t.Edits["Dockerfile"][len("FROM busybox:"):][:4]); {
		case version == "1.33" || version == "1.34":
			return runner.Outcome{Err: finding.Fail("Dockerfile does not build", "", "manifest unknown")}
		case version > "1.34" && version < "1.46":
			return container(contract.Reproduced, 2, "1,5 + 1 = 16")
		}
		return container(contract.Unreproduced, 9, "1,5 + 1 = 2,5\n"+hostile)
	})
	chosen := choose(t, nil, suite.Options{Names: []string{"abacus-locale-comma"}})
	history, err := chosen.History(t.Context(), run, question)
	testkit.Must(t, err)
	const command = "verdict versions abacus-locale-comma --pin 'busybox:{}' --from image:busybox"
	answer, out := Answer{history, command}, t.TempDir()
	testkit.Must(t, answer.Write(out))
	golden(t, "versions", map[string]string{"md": answer.Markdown(), "html": testkit.Read(t, out, "versions.html")})
	testkit.Contains(t, testkit.Read(t, out, "versions.json"),
		`"introduced": null`, `"fixed": "1.46"`, `"latest": "1.53"`, `"version": "1.37"`)
}
