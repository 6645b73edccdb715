package report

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
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
)

var yes, no = new(contract.Reproduced), new(contract.Unreproduced)

var (
	fineRow  = Row{Slug: "fine-1", Layer: 1, Status: AsExpected, Verdict: yes, Expected: *yes, DurationMS: 1250}
	fixedRow = Row{
		Slug: "fixed-1", Layer: 2, Status: Unexpected, Verdict: no, Expected: *yes, Message: "gone", DurationMS: 500,
		evidence: evidence{logTail: "a\x1b\nb"},
	}
	doubtRow  = Row{Slug: "doubt-1", Layer: 1, Status: Unexpected, Verdict: no, Expected: *yes, Unconfirmed: true}
	backRow   = Row{Slug: "back-1", Layer: 1, Status: Unexpected, Verdict: yes, Expected: *no}
	brokenRow = Row{
		Slug: "broken-1", Layer: 1, Status: Broken, Message: "<b>|", Failure: finding.Failure{Cause: "<b>|"},
	}
	noneRow = Row{Slug: "none-1", Layer: 3, Status: NoVerdict, Message: "timed out"}
	skipRow = Row{Slug: "skip-1", Layer: 3, Status: Skipped, Message: "pending"}
)

func written(t *testing.T, name string, report Report) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(t, report.Write(dir))
	return testkit.Read(t, dir, name)
}

func TestHeadlineTellsTheWorstNewsFirst(t *testing.T) {
	for want, report := range map[string]Report{
		"All is as expected":                           {Rows: []Row{fineRow, skipRow}},
		"No recipe has changed":                        {},
		"2 of 3 recipes have no verdict":               {Rows: []Row{fineRow, noneRow, noneRow}},
		"1 of 2 recipes reproduces again; 1 is broken": {Rows: []Row{brokenRow, backRow}},
		"2 of 3 recipes may be fixed upstream; 1 is unreproduced, but unconfirmed": {
			Rows: []Row{fixedRow, doubtRow, fixedRow},
		},
		"The run failed: no tree": {Rows: []Row{fineRow}, Err: errors.New("no tree")},
	} {
		testkit.Equal(t, want, newView(report).Headline)
	}
}

func TestPageLinksOnlyToTheWeb(t *testing.T) {
	row := fineRow
	row.SourceURL = "https://example.com/src"
	for _, link := range []string{"https://example.com/1", "javascript:alert(1)"} {
		run := outcome.Run{Outcome: outcome.Verdict{}, Page: &page.Report{UpstreamURL: link}}
		row.TakeOther(outcome.Series{Run: run})
	}
	testkit.Contains(t, written(t, "report.html", Report{Rows: []Row{brokenRow, row}}),
		`"https://example.com/1">upstream`, `"https://example.com/src">source`, "&lt;b&gt;|")
}

func TestJUnit(t *testing.T) {
	report := Report{Date: "today", Browser: "Firefox 1", Rows: []Row{fineRow, fixedRow, brokenRow, noneRow, skipRow}}
	testkit.Golden(t, "junit.xml", written(t, "junit.xml", report))
}

func TestLargeRunWithManyFailures(t *testing.T) {
	report := Report{Rows: slices.Repeat([]Row{fineRow}, 950), Err: errors.New("no verdict")}
	for i := range 50 {
		r := noneRow
		r.Slug = strings.Repeat("long-", 8) + "1"
		cause, said := fmt.Sprint(i, strings.Repeat("<", 200)), strings.Repeat(strings.Repeat("x", 900)+"\n", 99)
		r.Failure = finding.FailureOf(finding.Fail(cause, "mend it", said))
		report.Rows = append(report.Rows, r)
	}
	if size := len(report.Markdown()); size > 1000<<10 {
		t.Errorf("GitHub would drop a summary of %d bytes", size)
	}
	for line := range strings.Lines(report.Terminal()) {
		if strings.HasPrefix(line, "no-verdict") && utf8.RuneCountInString(line) > 160+len("\n") {
			t.Fatalf("the table has the line %s", line)
		}
	}
}
