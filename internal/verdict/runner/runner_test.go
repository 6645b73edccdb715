package runner_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
)

const (
	reproduced   = contract.Reproduced
	unreproduced = contract.Unreproduced
)

// image returns the target of a directory with a Dockerfile, of which some paths are private.
func image(t *testing.T, dockerfile string, private ...string) runner.Target {
	t.Helper()
	dir := testkit.Files{"Dockerfile": dockerfile, "repro.sh": "", "data.bin": ""}.Dir(t)
	from := builddir.Dir{Dockerfile: dir + "/Dockerfile", Shown: "Dockerfile", Omit: private}
	return runner.Target{Expected: reproduced, Image: &runner.Image{Build: &engine.Build{Context: from, Name: "a"}}}
}

// A summary is what a test asks of a series.
type summary struct {
	Claim    contract.Verdict
	Counts   outcome.Counts
	Retried  int
	Cause    string
	Warnings []string
}

func summarize(s outcome.Series) summary {
	return summary{s.Claim(), s.Counts, len(s.Retried), s.Failure().Cause, s.Cautions()}
}

func TestRetriesAndConfirmingRuns(t *testing.T) {
	for _, c := range []struct {
		expected contract.Verdict
		runs     string // each of which must be used
		want     summary
	}{
		{reproduced, "r", summary{Claim: reproduced, Counts: outcome.Counts{Reproduced: 1}}},
		{unreproduced, "r", summary{Claim: reproduced, Counts: outcome.Counts{Reproduced: 1}}},
		{unreproduced, "u", summary{Claim: unreproduced, Counts: outcome.Counts{Unreproduced: 1}}},
		{reproduced, "uuu", summary{Claim: unreproduced, Counts: outcome.Counts{Unreproduced: 3}}},
		{reproduced, "u!u!u", summary{Claim: unreproduced, Counts: outcome.Counts{Unreproduced: 3}, Retried: 2}},
		{reproduced, "!r", summary{Claim: reproduced, Counts: outcome.Counts{Reproduced: 1}, Retried: 1}},
		{reproduced, "!!", summary{Retried: 1, Cause: "failure 2"}},
		{reproduced, "uur", summary{
			Claim: reproduced, Counts: outcome.Counts{Reproduced: 1, Unreproduced: 2},
			Warnings: []string{"the recipe is flaky: the bug showed in 1 of 3 runs"},
		}},
		{reproduced, "u!!", summary{
			Counts: outcome.Counts{Unreproduced: 1}, Retried: 1, Cause: "failure 3",
			Warnings: []string{"this was in run 2, after a verdict"},
		}},
	} {
		t.Run(c.runs, func(t *testing.T) {
			e, target := enginetest.InTurn(c.runs), image(t, "FROM a:1")
			target.Expected = c.expected
			r := runnertest.Fakes{Engine: e, Config: runner.Config{Confirm: 3, Retries: 1}}.Runner(t)
			testkit.Equal(t, c.want, summarize(r.Run(t.Context(), target)))
			testkit.Equal(t, len(c.runs), e.Count("run"))
			testkit.Equal(t, 1, e.Count("build"))
			testkit.Equal(t, 0, len(e.Local))
		})
	}
}

func TestPrivateFileMattersOnlyToAFixWhoseBuildWouldHaveTakenIt(t *testing.T) {
	for _, c := range []struct {
		step       string
		says, want contract.Verdict
	}{
		{"COPY . /app", unreproduced, ""},
		{"ADD *.bin /app/", unreproduced, ""},
		{"RUN --mount=target=/src make", unreproduced, ""},
		{"COPY repro.sh /app/", unreproduced, unreproduced},
		{"COPY . /app", reproduced, reproduced},
	} {
		t.Run(c.step, func(t *testing.T) {
			e := enginetest.Always(c.says)
			series := runnertest.Fakes{Engine: e}.Runner(t).Run(t.Context(), image(t, "FROM a:1\n"+c.step, "data.bin"))
			testkit.Equal(t, c.want, series.Claim())
			testkit.Equal(t, []string{"Dockerfile", "repro.sh"}, slices.Sorted(maps.Keys(e.Built[0].Files)))
			if c.want == "" {
				testkit.Contains(t, series.Failure().Cause, "data.bin stayed out of the image")
			}
		})
	}
}

func TestBuildGetsWhatTheTargetAsksFor(t *testing.T) {
	e, target := new(enginetest.Engine), image(t, "FROM a:1")
	target.Image.Build.NoCache = true
	target.Image.Build.Labels = []string{"a=b"}
	_, err := runnertest.Fakes{Engine: e}.Runner(t).Build(t.Context(), target)
	testkit.Must(t, err)
	want := []enginetest.Image{{Labels: map[string]string{"a": "b"}, NoCache: true}}
	testkit.Equal(t, want, e.Built, cmpopts.IgnoreFields(enginetest.Image{}, "Files"))
	testkit.Equal(t, 0, e.Count("run"))
}

func TestFailedBuildIsTriedAgainAndKeepsItsLog(t *testing.T) {
	e := &enginetest.Engine{Fail: func(string, string) error { return errors.New("it does not build") }}
	r := runnertest.Fakes{Engine: e, Config: runner.Config{Retries: 2}}.Runner(t)
	series := r.Run(t.Context(), image(t, "FROM a:1"))
	testkit.Equal(t, summary{Retried: 2, Cause: "it does not build"}, summarize(series))
	testkit.Equal(t, "the build's log\n", series.Log())
}

func TestEnginesOwnWarningIsSaidOnce(t *testing.T) {
	e := &enginetest.Engine{Behave: func(enginetest.Image) (engine.Result, error) {
		result := enginetest.Ends(reproduced, "")
		result.Warnings = []string{"cgroups v1 is deprecated"}
		return result, nil
	}}
	var said []string
	config := runner.Config{Warn: func(warning string) { said = append(said, warning) }}
	r := runnertest.Fakes{Engine: e, Config: config}.Runner(t)
	for range 2 {
		testkit.Equal(t, nil, r.Run(t.Context(), image(t, "FROM a:1")).Cautions())
	}
	testkit.Equal(t, []string{"cgroups v1 is deprecated"}, said)
}

func TestInterruptedRunHasNoVerdict(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	e := &enginetest.Engine{Behave: func(enginetest.Image) (engine.Result, error) {
		interrupt(errors.New("interrupted"))
		return enginetest.Ends(unreproduced, ""), nil
	}}
	r := runnertest.Fakes{Engine: e, Config: runner.Config{Retries: 2}}.Runner(t)
	testkit.Equal(t, summary{Cause: "interrupted"}, summarize(r.Run(ctx, image(t, "FROM a:1"))))
}

func TestRunOfAnotherReleaseMustNameIt(t *testing.T) {
	for _, c := range []struct {
		release, output string
		isNamed         bool
	}{
		{"26", "node v26.3.0", true},
		{"26", "26", true},
		{"3.19", "3.19.4\n", true},
		{"6.1.1", "qs@6.1.1.", true},
		{"1.22", "go1.22", true},
		{"6.1.1", "qs 6.1.10", false},
		{"6.1.1", "qs 16.1.1", false},
		{"6.1", "5.6.1", false},
		{"26", "sha256:a26b", false},
		{"26", "1.26", false},
		{"26", "", false},
	} {
		t.Run(c.release+" in "+c.output, func(t *testing.T) {
			r := runnertest.Fakes{
				Engine: &enginetest.Engine{Behave: func(enginetest.Image) (engine.Result, error) {
					return enginetest.Ends(reproduced, c.output), nil
				}},
				Browser: &browsertest.Browser{Play: func(tab *browsertest.Tab) {
					tab.Show(tab.Own(reproduced, fmt.Sprintf(`{"loaded": %q}`, c.output)))
				}},
			}.Runner(t)
			for _, target := range []runner.Target{image(t, "FROM a:1"), pageAtURL()} {
				target.Release = c.release
				series := r.Run(t.Context(), target)
				testkit.Equal(t, c.isNamed, series.Claim() == reproduced)
				testkit.Equal(t, c.isNamed, !strings.Contains(series.Failure().Cure, "version that was really loaded"))
			}
		})
	}
}

func TestImageThatIsKeptCanBePushedUntilTheRunnerIsClosed(t *testing.T) {
	e, target := new(enginetest.Engine), image(t, "FROM a:1")
	target.Image.Keep = true
	r := runnertest.Fakes{Engine: e}.Runner(t)
	digest, err := r.Push(t.Context(), r.Run(t.Context(), target).Outcome.(outcome.Verdict), []string{"o/a:1", "o/a:2"})
	testkit.Must(t, err)
	r.Close()
	testkit.Equal(t, 0, len(e.Local))
	published, err := r.PullPublished(t.Context(), "o/a:2")
	testkit.Must(t, err)
	testkit.Equal(t, "o/a@"+digest, published.Ref)
}
