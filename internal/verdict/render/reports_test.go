package render

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

var (
	yes, no = new(contract.Reproduced), new(contract.Unreproduced)

	asExpected  = suite.Result{Slug: "fine-1", Layer: 1, Status: suite.AsExpected, Verdict: yes, Expected: *yes, DurationMS: 1250}
	fixed       = suite.Result{Slug: "fixed-1", Layer: 2, Status: suite.Unexpected, Verdict: no, Expected: *yes, Message: "gone", LogTail: "a\x1b\nb", DurationMS: 500}
	unconfirmed = suite.Result{Slug: "doubt-1", Layer: 1, Status: suite.Unexpected, Verdict: no, Expected: *yes, Message: "perhaps", Unconfirmed: true}
	back        = suite.Result{Slug: "back-1", Layer: 1, Status: suite.Unexpected, Verdict: yes, Expected: *no, Message: "again"}
	broken      = suite.Result{Slug: "broken-1", Layer: 1, Status: suite.Broken, Verdict: yes, Message: "<b>|"}
	noVerdict   = suite.Result{Slug: "none-1", Layer: 3, Status: suite.NoVerdict, Message: "timed out"}
	skipped     = suite.Result{Slug: "skip-1", Layer: 3, Status: suite.Skipped, Message: "pending"}
)

func written(t *testing.T, name string, report suite.Report) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(t, WriteReports(dir, report))
	return testkit.Read(t, dir, name)
}

func TestHeadings(t *testing.T) {
	for want, results := range map[string][]suite.Result{
		"All is as expected; Skipped; As expected":                                                            {asExpected, skipped},
		"No bug was found to be fixed":                                                                        {},
		"No bug was found to be fixed; No verdict; As expected":                                               {asExpected, noVerdict},
		"No bug was found to be fixed; Reproduces again; Breaks the contract":                                 {broken, back},
		"No bug was found to be fixed; Unreproduced, but unconfirmed":                                         {unconfirmed},
		"2 bugs may be fixed upstream; No longer reproduces; Unreproduced, but unconfirmed; Reproduces again": {fixed, back, unconfirmed, fixed},
	} {
		var got []string
		for _, m := range regexp.MustCompile(`<h[12]>(.*)</h`).FindAllStringSubmatch(written(t, "report.html", suite.Report{Results: results}), -1) {
			got = append(got, m[1])
		}
		testkit.Equal(t, want, strings.Join(got, "; "))
	}
}

func TestPageLinksOnlyToTheWeb(t *testing.T) {
	given, derived := broken, asExpected
	given.IssueURL, given.SourceURL = "https://example.com/1", "https://example.com/src"
	derived.IssueURL, derived.Title = "javascript:alert(1)", "o/r#2"
	page := written(t, "report.html", suite.Report{Results: []suite.Result{given, derived}})
	testkit.Contains(t, page, `"https://example.com/1">upstream`, `"https://example.com/src">source`, `"https://github.com/o/r/issues/2">upstream`, "&lt;b&gt;|")
}

func TestJUnit(t *testing.T) {
	report := suite.Report{Date: "today", Browser: "Firefox 1", Results: []suite.Result{asExpected, fixed, broken, noVerdict, skipped}}
	testkit.Equal(t, `<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="1.75">
  <testsuite name="verdict" tests="5" failures="2" errors="1" skipped="1" time="1.75">
    <properties>
      <property name="date" value="today"></property>
      <property name="browser" value="Firefox 1"></property>
    </properties>
    <testcase name="fine-1" classname="layer1" time="1.25"></testcase>
    <testcase name="fixed-1" classname="layer2" time="0.5">
      <failure type="unexpected" message="gone">gone&#xA;&#xA;a\x1b&#xA;b</failure>
    </testcase>
    <testcase name="broken-1" classname="layer1" time="0">
      <failure type="broken" message="&lt;b&gt;|">&lt;b&gt;|</failure>
    </testcase>
    <testcase name="none-1" classname="layer3" time="0">
      <error type="no-verdict" message="timed out">timed out</error>
    </testcase>
    <testcase name="skip-1" classname="layer3" time="0">
      <skipped type="skipped" message="pending">pending</skipped>
    </testcase>
  </testsuite>
</testsuites>
`, written(t, "junit.xml", report))
}

func TestTablesLeadWithWhatNeedsAttention(t *testing.T) {
	results := []suite.Result{asExpected, noVerdict, broken, fixed}
	testkit.Equal(t, `STATUS       RECIPE    LAYER  TIME   RESULT
unexpected   fixed-1   2      500ms  gone
broken       broken-1  1      0s     reproduced; <b>|
no-verdict   none-1    3      0s     timed out
as-expected  fine-1    1      1.3s   reproduced

4 recipes: 1 unexpected, 1 broken, 1 no-verdict, 1 as-expected
`, TextTable(results))
	testkit.Contains(t, MarkdownTable(suite.Report{Results: results}), "| **broken** | `broken-1` | 1 | <code>reproduced; &#60;b&#62;&#124;</code> |\n| **no-verdict**", "| as-expected |")
	testkit.Equal(t, "1 of 3 done; running a, b", Running(suite.Progress{Done: 1, Total: 3, Running: []string{"a", "b"}}))
	testkit.Equal(t, "3 of 3 done", Running(suite.Progress{Done: 3, Total: 3}))
}

func TestOneOutcome(t *testing.T) {
	said := &page.Report{Message: "text", Detail: "why"}
	for want, o := range map[string]runner.Outcome{
		"the page's reason: why|warning: w":                           {Verdict: *yes, Report: said, Console: []string{"e"}, Warnings: []string{"w"}},
		"the page's reason: why|#verdict says: text|console error: e": {Err: errors.New("no"), Report: said, Console: []string{"e"}},
		"no tag [meta-tag]":                                           {Report: &page.Report{Problems: []page.Problem{{Code: "meta-tag", Message: "no tag"}}}},
	} {
		testkit.Equal(t, want, strings.Join(Diagnosis(o), "|"))
	}
	container := runner.Outcome{Verdict: *no, Snapshot: &contract.Snapshot{ExitCode: 3}}
	testkit.Equal(t, "unreproduced (exit code 3) here, but reproduced was expected", Conclusion(container, *yes, " here"))
	testkit.Equal(t, "reproduced, as expected", Conclusion(runner.Outcome{Verdict: *yes}, *yes, ""))
}
