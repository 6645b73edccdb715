package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

var (
	yes, no = new(contract.Reproduced), new(contract.Unreproduced)

	asExpected = suite.Result{
		Slug: "fine-1", Layer: 1, Status: suite.AsExpected, Verdict: yes, Expected: *yes, DurationMS: 1250,
	}
	fixed = suite.Result{
		Slug: "fixed-1", Layer: 2, Status: suite.Unexpected, Verdict: no, Expected: *yes,
		Message: "gone", LogTail: "a\x1b\nb", DurationMS: 500,
	}
	unconfirmed = suite.Result{
		Slug: "doubt-1", Layer: 1, Status: suite.Unexpected, Verdict: no, Expected: *yes,
		Message: "perhaps", Unconfirmed: true,
	}
	back = suite.Result{
		Slug: "back-1", Layer: 1, Status: suite.Unexpected, Verdict: yes, Expected: *no, Message: "again",
	}
	broken = suite.Result{
		Slug: "broken-1", Layer: 1, Status: suite.Broken, Verdict: yes,
		Message: "<b>|", Failure: finding.Failure{Cause: "<b>|"},
	}
	noVerdict = suite.Result{Slug: "none-1", Layer: 3, Status: suite.NoVerdict, Message: "timed out"}
	skipped   = suite.Result{Slug: "skip-1", Layer: 3, Status: suite.Skipped, Message: "pending"}
)

func written(t *testing.T, name string, report suite.Report) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(t, WriteReports(dir, report))
	return testkit.Read(t, dir, name)
}

func TestHeadlineTellsTheWorstNewsFirst(t *testing.T) {
	for want, report := range map[string]suite.Report{
		"All is as expected":                           {Results: []suite.Result{asExpected, skipped}},
		"No recipe has changed":                        {},
		"2 of 3 recipes have no verdict":               {Results: []suite.Result{asExpected, noVerdict, noVerdict}},
		"1 of 2 recipes reproduces again; 1 is broken": {Results: []suite.Result{broken, back}},
		"2 of 3 recipes may be fixed upstream; 1 is unreproduced, but unconfirmed": {
			Results: []suite.Result{fixed, unconfirmed, fixed},
		},
		"The run failed: a part of the tree could not be run": {
			Results: []suite.Result{asExpected}, Err: errors.New("a part of the tree could not be run"),
		},
	} {
		testkit.Equal(t, want, newView(report).Headline)
	}
}

func TestPageLinksOnlyToTheWeb(t *testing.T) {
	given, derived := broken, asExpected
	given.IssueURL, given.SourceURL = "https://example.com/1", "https://example.com/src"
	derived.IssueURL, derived.Title = "javascript:alert(1)", "o/r#2"
	page := written(t, "report.html", suite.Report{Results: []suite.Result{given, derived}})
	testkit.Contains(t, page,
		`"https://example.com/1">upstream`, `"https://example.com/src">source`,
		`"https://github.com/o/r/issues/2">upstream`, "&lt;b&gt;|")
}

func TestJUnit(t *testing.T) {
	results := []suite.Result{asExpected, fixed, broken, noVerdict, skipped}
	report := suite.Report{Date: "today", Browser: "Firefox 1", Results: results}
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

func TestProgress(t *testing.T) {
	underWay := suite.Progress{Done: 1, Total: 3, Running: []string{"a", "b"}}
	testkit.Equal(t, "1 of 3 done; running a, b", Running(underWay))
	testkit.Equal(t, "3 of 3 done", Running(suite.Progress{Done: 3, Total: 3}))
}

func TestConclusion(t *testing.T) {
	container := runner.Outcome{Verdict: *no, Snapshot: &contract.Snapshot{ExitCode: 3}}
	const want = "unreproduced (exit code 3) here, but reproduced was expected"
	testkit.Equal(t, want, Conclusion(container, *yes, " here"))
	testkit.Equal(t, "reproduced, as expected", Conclusion(runner.Outcome{Verdict: *yes}, *yes, ""))
}

func TestLargeRunWithManyFailures(t *testing.T) {
	report := suite.Report{Results: slices.Repeat([]suite.Result{asExpected}, 950), Err: errors.New("no verdict")}
	for i := range 50 {
		r := noVerdict
		r.Slug = strings.Repeat("long-", 8) + "1"
		cause, evidence := fmt.Sprint(i, strings.Repeat("<", 200)), strings.Repeat(strings.Repeat("x", 900)+"\n", 99)
		r.Failure = finding.FailureOf(finding.Fail(cause, "mend it", evidence))
		report.Results = append(report.Results, r)
	}
	testkit.Equal(t, true, len(Markdown(report)) < 1000<<10)
	for line := range strings.Lines(Terminal(report)) {
		if strings.HasPrefix(line, "no-verdict") && utf8.RuneCountInString(line) > 160+len("\n") {
			t.Fatalf("the table has the line %s", line)
		}
	}
}
