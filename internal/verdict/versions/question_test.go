package versions

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
)

// A project is a package with a bug. Each word of its history is a version and a mark: x has the bug, o has not,
// ~ shows it in 30% of runs, and ? does not run. They are in order of publication.
type project struct {
	history, pinned string
	dockerfile      string // more of it
	question        Question
	seed            uint64
}

// ask runs the question of a recipe that takes its source from recipe.json.
func (p project) ask(ctx context.Context, t *testing.T) (Answer, *enginetest.Engine) {
	t.Helper()
	var versions []string
	marks := map[string]byte{}
	for word := range strings.FieldsSeq(p.history) {
		version := word[:len(word)-1]
		versions = append(versions, version)
		marks[version] = word[len(word)-1]
	}
	testkit.PythonIndex(t, versions...)
	w := sample.Tree(t, testkit.Files{
		"src/layer2_x/a-1/recipe.json": `{"schema_version": 1, "language": "c", "title": "A",
			"upstream": {"registry": "pypi", "package": "a"}}`,
		"src/layer2_x/a-1/Dockerfile": "FROM python:3\n" + p.dockerfile,
		"src/layer2_x/a-1/pin.txt":    "a==" + p.pinned,
		"genindex.toml":               "repo = 'o/bugs'\n[versions.a-1]\npin = 'a=={}'",
	})
	rng := rand.New(rand.NewPCG(p.seed, 41))
	e := &enginetest.Engine{Behave: func(image enginetest.Image) (engine.Result, error) {
		version := strings.TrimPrefix(image.Files["pin.txt"], "a==")
		mark := marks[version]
		switch {
		case mark == '?':
			return engine.Result{ExitCode: 3, StderrTail: "no such function"}, nil
		case mark == 'x' || mark == '~' && rng.Float64() < 0.3:
			return enginetest.Ends(contract.Reproduced, "a "+version+"\n1 + 1 = 3\n"), nil
		}
		return enginetest.Ends(contract.Unreproduced, "a "+version+"\n"+testkit.Hostile), nil
	}}
	q := p.question
	q.Name = "a-1"
	q.Collector.Jobs = 1
	if q.Say == nil {
		q.Say = func(string) {}
	}
	answer, err := q.Run(ctx, w, runnertest.Fakes{Engine: e}.Runner(t))
	testkit.Must(t, err)
	answer.Command = "verdict versions a-1"
	return answer, e
}

const backported = "0.1? 0.2? 0.3? 0.4? 0.5? 1.0o 1.1o 1.2x 1.3x 1.4x 1.5x 2.0x 2.1x 2.2o 2.3o 3.0rc1o " +
	"1.3.1x 1.3.2o 1.3.3o 1.4.1x 2.0.1o 1.0.1o"

func TestGoldenAnswer(t *testing.T) {
	answer, _ := project{history: backported, pinned: "1.4", dockerfile: "ARG RELEASED"}.ask(t.Context(), t)
	dir := t.TempDir()
	testkit.Must(t, answer.Write(dir))
	testkit.Golden(t, "answer.md", answer.Markdown())
	testkit.Golden(t, "answer.html", testkit.Read(t, dir, "versions.html"))
	testkit.Contains(t, strings.Join(strings.Fields(testkit.Read(t, dir, "versions.json")), ""),
		`{"slug":"a-1","pinned":"1.4","introduced":"1.2","fixed":"2.2","backports":["1.3.2","2.0.1"],"affected":[`+
			`{"first":"1.2","last":"1.3.1"},{"first":"1.4","last":"2.0"},{"first":"2.1","last":"2.1"}],`+
			`"latest":"2.3","trials":[{`)

	ofAll, _ := project{history: backported, pinned: "1.4", question: Question{All: true}}.ask(t.Context(), t)
	testkit.Equal(t, answer.Affected, ofAll.Affected)
	testkit.Equal(t, 21, len(ofAll.Trials))
}

func TestWhatAnAnswerSays(t *testing.T) {
	for _, c := range []struct {
		history string // in which 1.2 is pinned
		says    []string
		cause   string // why there is no whole answer
	}{
		{
			"1.1x 1.2x 1.3x",
			[]string{": the newest release, 1.3, has the bug", "since at least **1.1**, the oldest"}, "",
		},
		{"1.0? 1.1? 1.2x 1.3o", []string{"since at least **1.2**; older releases gave no verdict", "1.0 to 1.1"}, ""},
		{"1.2x 1.3? 1.4o", []string{": fixed after 1.2, and at the latest in 1.4"}, ""},
		{"1.2x 2.0o 3.0x 3.1o", []string{": fixed in 3.1", "Fixed in **2.0**", "Back in **3.0**"}, ""},
		{"1.2x 2.0x 1.3o", []string{"2.0, has the bug", "Fixed only on side lines, in **1.3**"}, ""},
		{
			"1.0o 2.0o 1.1o 1.2x 1.3o",
			[]string{": only the side line of 1.2 has the bug", "Introduced in **1.2**", "Fixed in **1.3**"}, "",
		},
		{
			"1.1o 1.2x 1.3o 1.4?", []string{": fixed in 1.3; the newest release, 1.4, gave no verdict"},
			"the newest release has no verdict: exit code 3",
		},
		{"1.2o 1.3x", []string{": no answer"}, "the pinned version, 1.2, does not reproduce"},
		{"1.2? 1.3x", []string{": no answer"}, "exit code 3"},
	} {
		t.Run(c.history, func(t *testing.T) {
			answer, _ := project{history: c.history, pinned: "1.2"}.ask(t.Context(), t)
			testkit.Contains(t, answer.Markdown(), c.says...)
			testkit.Fails(t, answer.Err, c.cause)
		})
	}
}

func TestBoundedAnswerDoesNotSpeakOfTheNewestRelease(t *testing.T) {
	q := Question{Source: Source{Until: "1.3"}}
	answer, _ := project{history: "1.2x 1.3x 1.4o", pinned: "1.2", question: q}.ask(t.Context(), t)
	testkit.Contains(t, answer.Markdown(), "the last release within the bounds, 1.3, has the bug")
}

func TestDockerfileThatAsksForItGetsTheDayAfterEachRelease(t *testing.T) {
	for dockerfile, want := range map[string][]string{
		"arg A=1 RELEASED=2020": {"RELEASED=2026-01-02T12:00:00Z", "RELEASED="},
		"# ARG RELEASED":        nil,
	} {
		answer, e := project{history: "1.2x 1.3o", pinned: "1.2", dockerfile: dockerfile}.ask(t.Context(), t)
		testkit.Equal(t, want, slices.Concat(e.Built[0].Args, e.Built[1].Args), cmpopts.EquateEmpty())
		testkit.Equal(t, want == nil, strings.Contains(answer.Markdown(), "Dependencies were not dated"))
	}
}

func TestFlakyBugIsNotTakenForFixed(t *testing.T) {
	answers := 0
	for seed := range uint64(40) {
		answer, _ := project{history: "1.0~ 1.1~ 1.2~ 1.3~ 1.4~", pinned: "1.2", seed: seed}.ask(t.Context(), t)
		if answer.Err != nil { // the bug has not shown in the first five runs
			continue
		}
		answers++
		testkit.Contains(t, answer.Markdown(), "1.4, has the bug", "The bug is **flaky**: on ")
	}
	if answers < 28 {
		t.Errorf("there are only %d answers", answers)
	}
}

func TestRunsForAFix(t *testing.T) {
	for pinned, want := range map[outcome.Counts]int{
		{Reproduced: 5}: 5, {Reproduced: 10, Unreproduced: 1}: 5, {Reproduced: 10, Unreproduced: 10}: 10,
		{Reproduced: 10, Unreproduced: 23}: 20, {Reproduced: 1, Unreproduced: 99}: 100,
	} {
		testkit.Equal(t, want, runsForAFix(pinned, 5))
	}
}

func TestInterruptedSearchSaysOnlyWhatIsKnown(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	q := Question{Say: func(line string) {
		if strings.HasPrefix(line, "[trial 3") {
			interrupt(errors.New("interrupted"))
		}
	}}
	answer, _ := project{history: "1.1x 1.2x 1.3x 1.4o 1.5o", pinned: "1.2", question: q}.ask(ctx, t)
	testkit.Fails(t, answer.Err, "interrupted")
	want := contract.Affected{
		Slug: "a-1", Pinned: "1.2", Latest: "1.5", Ranges: []contract.Range{{First: "1.1", Last: "1.2"}},
	}
	testkit.Equal(t, want, answer.Affected)
}

func TestTrialOfAnImagesTagPullsIt(t *testing.T) {
	for from, want := range map[string]string{"image:tool": "always", "npm:tool": ""} {
		target := runner.Target{Image: &runner.Image{Build: new(engine.Build)}}
		Trial{subject: &subject{source: Source{From: from}, pin: new(site.Pin)}}.Apply(&target)
		testkit.Equal(t, want, target.Image.Build.Pull)
	}
}
