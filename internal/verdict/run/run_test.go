package run

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/choose"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

type fakes = runnertest.Fakes

func runTree(t *testing.T, w *settings.Workspace, opts Options, with fakes) report.Report {
	t.Helper()
	opts.Collector.Jobs = 1
	result, err := Run(t.Context(), w, with.Runner(t), opts)
	testkit.Must(t, err)
	return result
}

type statuses = map[string]report.Status

func statusesOf(result report.Report) statuses {
	all := statuses{}
	for _, row := range result.Rows {
		all[row.Name()] = row.Status
	}
	return all
}

func TestStatusIsTheSameWhateverElseIsChosen(t *testing.T) {
	seen := map[report.Status]bool{}
	for seed := range uint64(40) {
		files, slugs := testkit.RandomTree(rand.New(rand.NewPCG(seed, 0)), 3)
		w := sample.Tree(t, files)
		all := statusesOf(runTree(t, w, Options{}, fakes{}))
		for _, slug := range slugs {
			alone := statusesOf(runTree(t, w, Options{Choice: choose.Options{Names: []string{slug}}}, fakes{}))
			if len(alone) != 1 || alone[slug] != all[slug] {
				t.Fatalf("seed %d: %s is %s among the others, and alone %v", seed, slug, all[slug], alone)
			}
			seen[alone[slug]] = true
		}
	}
	testkit.Equal(t, map[report.Status]bool{report.AsExpected: true, report.NoVerdict: true, report.Broken: true}, seen)
}

func TestFaultIsOnlyItsOwnRecipes(t *testing.T) {
	for _, name := range []string{"src/layer3_x/a-3", "src/layer3_x/a-3/recipe.json", "a link"} {
		files := sample.Recipes("1_x/a-1", "3_x/a-3")
		if name == "a link" {
			files["src/layer3_x/a-3/data"] = "-> /etc"
		}
		w := sample.Tree(t, files)
		w.FS = testkit.Unreadable(files.FS(), name)
		result := runTree(t, w, Options{}, fakes{})
		testkit.Equal(t, statuses{"a-1": report.AsExpected, "a-3": report.NoVerdict}, statusesOf(result))
		testkit.Fails(t, result.Err, "no verdict for 1 recipe")
	}
}

func TestSnapshotOfAReplay(t *testing.T) {
	mismatched := strings.Replace(testkit.Snapshot, ": 0", ": 1", 1)
	for _, c := range []struct {
		snapshot, policy string
		want             report.Status
	}{
		{testkit.Snapshot, "", report.AsExpected},
		{testkit.FixedSnapshot, "", report.NoVerdict},
		{mismatched, "", report.Broken},
		{mismatched, "[severity]\nsnapshot-mismatch = 'off'", report.AsExpected},
		{mismatched, "[ignore]\na-3 = ['snapshot-mismatch']", report.AsExpected},
	} {
		files := sample.Recipes("3_x/a-3")
		files["genindex.toml"] = c.policy
		files["src/layer3_x/a-3/verdict.json"] = c.snapshot
		testkit.Equal(t, statuses{"a-3": c.want}, statusesOf(runTree(t, sample.Tree(t, files), Options{}, fakes{})))
	}
}

func TestReplayIsBuiltOrRunOnlyWhenAskedFor(t *testing.T) {
	w := sample.Tree(t, sample.Recipes("3_x/a-3"))
	for _, c := range []struct {
		opts         Options
		builds, runs int
	}{{Options{}, 0, 0}, {Options{Build: true}, 1, 0}, {Options{Replay: true}, 1, 1}} {
		e := new(enginetest.Engine)
		runTree(t, w, c.opts, fakes{Engine: e, Config: runner.Config{EngineArgs: []string{"--privileged"}}})
		testkit.Equal(t, c.builds, e.Count("build"))
		testkit.Equal(t, c.runs, e.Count("run"))
	}
	_, err := Run(t.Context(), w, fakes{}.Runner(t), Options{Replay: true})
	testkit.Fails(t, err, target.ErrReplay.Error())
}

func TestOnlyAVerdictIsWrittenAndOnlyWhenAskedFor(t *testing.T) {
	for _, c := range []struct {
		isAskedFor bool
		runs       string
		isWritten  bool
	}{{false, "r", false}, {true, "r", true}, {true, "u", true}, {true, "!", false}, {true, "uu!", false}} {
		w := sample.Tree(t, sample.Recipes("2_x/a-2"))
		runTree(t, w, Options{WriteSnapshots: c.isAskedFor}, fakes{Engine: enginetest.InTurn(c.runs)})
		if disk.Exists(w.Root, "src/layer2_x/a-2/verdict.json") != c.isWritten {
			t.Errorf("it is not as in %+v", c)
		}
	}
}

func TestRowTellsOfEveryRun(t *testing.T) {
	for runs, want := range map[string]string{
		"r":   "",
		"!":   "failure 3; tried 3 times",
		"!!r": "on try 3, after no verdict: failure 1",
		"ur":  "warning: the recipe is flaky: the bug showed in 1 of 2 runs",
		"u": "unreproduced, but reproduced was expected; make it run a release that has the bug, " +
			`or set "expected_verdict" to "unreproduced" in recipe.json; ` + "confirmed by 5 runs in a row",
	} {
		with := fakes{Engine: enginetest.InTurn(runs), Config: runner.Config{Retries: 2}}
		testkit.Equal(t, want, runTree(t, sample.Tree(t, sample.Recipes("2_x/a-2")), Options{}, with).Rows[0].Message)
	}
}

func TestDrift(t *testing.T) {
	published := httptest.NewServer(http.FileServerFS(testkit.Files{
		"repro/a/1/verdict.json": testkit.Snapshot,
		"repro/a/2/verdict.json": testkit.FixedSnapshot,
		"repro/a/3/verdict.json": "{}",
	}.FS()))
	defer published.Close()
	files := sample.Recipes("2_x/a-1", "2_x/a-2", "2_x/a-3", "2_x/a-4")
	files["genindex.toml"] = "pages_url = '" + published.URL + "'"
	result := runTree(t, sample.Tree(t, files), Options{Drift: true}, fakes{})
	want := statuses{"a-1": report.AsExpected, "a-2": report.Drifted, "a-3": report.Broken, "a-4": report.AsExpected}
	testkit.Equal(t, want, statusesOf(result))
	testkit.Fails(t, result.Err, ErrContradicted.Error())
}

func TestOnlyWhatHasChangedIsRun(t *testing.T) {
	files := sample.Recipes("1_x/a-1", "2_x/a-2", "2_x/a-3")
	w := sample.Tree(t, files)
	commit := testkit.Commit(t, w.Root)
	testkit.Write(t, w.Root+"/src/layer1_x/_shared/a.js", "")
	for allPages, want := range map[bool]int{false: 2, true: 0} {
		result := runTree(t, w, Options{ChangedSince: commit, AllPages: allPages}, fakes{})
		testkit.Equal(t, want, result.Unchanged)
		testkit.Equal(t, commit, result.Commit)
	}
}

func TestGuestsAreSkippedInWebKit(t *testing.T) {
	files := sample.Recipes("1_x/a-1")
	files["src/layer1_x/formicarium.pin.json"] = "{}"
	files["src/layer1_x/a-1/recipe.json"] = `{"schema_version": 1, "language": "c", "title": "A", ` +
		`"expected_runtime": "formicarium", "guests": [` + testkit.Guest("baseline", true) + "]}"
	b := &browsertest.Browser{Play: func(tab *browsertest.Tab) {
		p := tab.Own(contract.Reproduced, "{}")
		p.Outline = strings.Replace(p.Outline, "browser", "formicarium", 1)
		tab.Show(p)
	}}
	for name, want := range map[string]report.Status{"webkit": report.Skipped, "firefox": report.AsExpected} {
		result := runTree(t, sample.Tree(t, files), Options{}, fakes{Browser: b, Config: runner.Config{Browser: name}})
		testkit.Equal(t, want, result.Rows[0].Status)
	}
}

func TestLatestRunsOnlyPinnedRecipesOnTheirNewestRelease(t *testing.T) {
	testkit.PythonIndex(t, "1", "2", "3")
	files := sample.Recipes("2_x/a-1", "2_x/a-2", "2_x/a-3")
	files["src/layer2_x/a-3/notes.txt"] = "lib==1"
	files["genindex.toml"] = "[versions]\n" +
		"a-1 = {pin = 'FROM a:{}', from = 'pypi:a'}\n" +
		"a-3 = {pin = 'lib=={}', from = 'pypi:a'}"
	e := &enginetest.Engine{Behave: func(image enginetest.Image) (engine.Result, error) {
		base := image.Files["Dockerfile"]
		if base == "FROM a:3" {
			return enginetest.Ends(contract.Unreproduced, base), nil
		}
		return enginetest.Ends(contract.Reproduced, base), nil
	}}
	result := runTree(t, sample.Tree(t, files), Options{Latest: true}, fakes{Engine: e})
	want := statuses{"a-1@3": report.Unexpected, "a-2": report.AsExpected, "a-3@3": report.NoVerdict}
	testkit.Equal(t, want, statusesOf(result))
}
