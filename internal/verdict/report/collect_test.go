package report

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// taking returns a task whose runs are a series.
func taking(slug string, s outcome.Series) Task {
	return Task{Row{Slug: slug, Layer: 2, Expected: *yes}, func(_ context.Context, row *Row) { row.Take(s) }}
}

var reproduces = outcome.Stored(contract.Snapshot{Verdict: *yes})

func fails(log string) outcome.Run {
	return outcome.Run{Outcome: outcome.Failed(errors.New("it broke")), Stdout: log}
}

func TestJobsSaysHowManyRunAtOnce(t *testing.T) {
	tasks := slices.Repeat([]Task{{Do: func(context.Context, *Row) { time.Sleep(time.Second) }}}, 6)
	for jobs, want := range map[int]time.Duration{1: 6 * time.Second, 3: 2 * time.Second, 6: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now() // of a clock that moves only while all wait
			rows := Collector{Jobs: jobs}.Collect(t.Context(), tasks)
			testkit.Equal(t, want, time.Since(start))
			testkit.Equal(t, 1000, rows[5].DurationMS)
		})
	}
}

func TestProgress(t *testing.T) {
	var told []string
	c := Collector{Jobs: 1, Tell: func(p Progress) { told = append(told, p.StatusLine()) }}
	series := outcome.Series{Run: reproduces}
	c.Collect(t.Context(), []Task{taking("a", series), taking("b", series)})
	testkit.Equal(t, []string{"0 of 2 done; running a", "1 of 2 done", "1 of 2 done; running b", "2 of 2 done"}, told)
}

func TestTaskDoesNotBeginAfterAnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	interrupt(errors.New("interrupted"))
	row := Collector{Jobs: 1}.Collect(ctx, []Task{{}})[0]
	testkit.Equal(t, NoVerdict, row.Status)
	testkit.Equal(t, "interrupted before it began", row.Message)
}

func TestEvidenceIsOnlyOfThisRunsFailures(t *testing.T) {
	c, log := Collector{Dir: t.TempDir()}, strings.Repeat("a", maxLogTail)+"the end"
	row := c.Finish(t.Context(), taking("a", outcome.Series{Run: fails(log)}))
	testkit.Equal(t, log, testkit.Read(t, c.Dir, row.LogFile()))
	testkit.Equal(t, log[len("the end"):], row.evidence.logTail)

	row = c.Finish(t.Context(), taking("a", outcome.Series{Run: reproduces}))
	testkit.Equal(t, "", row.LogFile())
	testkit.Equal(t, nil, testkit.Names(t, c.Dir+"/logs"))
}

func TestPassAfterASetbackShowsBoth(t *testing.T) {
	missed := outcome.Stored(contract.Snapshot{Verdict: *no, Stdout: "the first log"})
	for what, series := range map[string]outcome.Series{
		"no verdict: it broke": {Run: reproduces, Retried: []outcome.Run{fails("the first log")}},
		"the bug did not show": {Run: reproduces, Missed: &missed},
	} {
		c := Collector{Dir: t.TempDir()}
		row := c.Finish(t.Context(), taking("a", series))
		testkit.Equal(t, AsExpected, row.Status)
		testkit.Contains(t, testkit.Read(t, c.Dir, row.LogFile()), what, "the first log")
		testkit.Contains(t, written(t, "junit.xml", Report{Rows: []Row{row}}),
			`failures="0" errors="0"`, `<flakyFailure type="earlier-run" message="`+what+`">`, "the first log")
	}
}

func TestRowOfAFixShowsItsErrors(t *testing.T) {
	ofPage := outcome.Run{Outcome: outcome.UnconfirmedFix{}, Console: []string{"no wheel"}}
	ofContainer := outcome.Stored(contract.Snapshot{Verdict: *no, StderrTail: "no module\n"})
	for want, run := range map[string]outcome.Run{"console error: no wheel": ofPage, "stderr: no module": ofContainer} {
		for _, expected := range []contract.Verdict{*yes, *no} {
			row := Row{Expected: expected}
			row.Take(outcome.Series{Run: run})
			testkit.Equal(t, []string{want}, row.Evidence)
		}
	}
}
