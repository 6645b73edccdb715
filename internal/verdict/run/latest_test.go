package run

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
)

// pinnedTree has the recipe a-1, which pins release 1 of three. Its site says that the bug reproduces.
func pinnedTree(t *testing.T) *settings.Workspace {
	t.Helper()
	testkit.PythonIndex(t, "1", "2", "3")
	published := httptest.NewServer(http.FileServerFS(testkit.Files{"repro/a/1/verdict.json": testkit.Snapshot}.FS()))
	t.Cleanup(published.Close)
	files := sample.Recipes("2_x/a-1")
	files["src/layer2_x/a-1/Dockerfile"] = "FROM a:1\nCOPY . /"
	files["genindex.toml"] = "pages_url = '" + published.URL + "'\n[versions.a-1]\npin = 'a:{}'\nfrom = 'pypi:a'"
	return sample.Tree(t, files)
}

// withBugIn returns an engine in which only the given releases reproduce.
func withBugIn(releases ...string) fakes {
	return fakes{Engine: &enginetest.Engine{Behave: func(image enginetest.Image) (engine.Result, error) {
		release := strings.TrimPrefix(strings.Fields(image.Files["Dockerfile"])[1], "a:")
		if _, has := image.Files["affected.json"]; has {
			return engine.Result{}, errors.New("the record is in the image")
		} else if slices.Contains(releases, release) {
			return enginetest.Ends(contract.Reproduced, release), nil
		}
		return enginetest.Ends(contract.Unreproduced, release), nil
	}}}
}

func record(t *testing.T, w *settings.Workspace, with fakes) versions.Answer {
	t.Helper()
	q := versions.Question{Name: "a-1", Record: true, Collector: report.Collector{Jobs: 1}, Say: func(string) {}}
	answer, err := q.Run(t.Context(), w, with.Runner(t))
	testkit.Must(t, errors.Join(err, answer.NotRecorded))
	return answer
}

func TestRecordedFixIsWhatLatestExpects(t *testing.T) {
	w, latest := pinnedTree(t), Options{Latest: true, Flags: []string{"--root", "bugs"}}
	result := runTree(t, w, latest, withBugIn("1"))
	testkit.Equal(t, "find the release that fixed it: verdict versions a-1 --record --root bugs", result.Rows[0].Cure)
	if all := result.Markdown() + result.Terminal(); strings.Contains(all, "ghcr.io") {
		t.Errorf("the report names the published image for a trial:\n%s", all)
	}

	record(t, w, withBugIn("1"))
	testkit.Equal(t, `{"schema_version":1,"package":"a","slug":"a-1","pinned":"1","introduced":null,"fixed":"2",`+
		`"backports":[],"affected":[{"first":"1","last":"1"}],"latest":"3"}`,
		strings.Join(strings.Fields(testkit.Read(t, w.Root, "src/layer2_x/a-1/affected.json")), ""))
	result = runTree(t, w, latest, withBugIn("1"))
	testkit.Equal(t, statuses{"a-1@3": report.AsExpected}, statusesOf(result))
	testkit.Equal(t, outcome.Counts{Unreproduced: 1}, result.Rows[0].Runs) // an expected fix needs no confirming
	testkit.Equal(t, statuses{"a-1": report.AsExpected}, statusesOf(runTree(t, w, Options{}, withBugIn("1"))))
	testkit.Contains(t, runTree(t, w, latest, withBugIn("1", "3")).Rows[0].Cure, "tell upstream that the bug is back")

	record(t, w, withBugIn("1", "3"))
	testkit.Equal(t, statuses{"a-1@3": report.AsExpected}, statusesOf(runTree(t, w, latest, withBugIn("1", "3"))))
}

func TestOnlyAWholeAnswerIsRecorded(t *testing.T) {
	w := pinnedTree(t)
	testkit.Fails(t, record(t, w, withBugIn()).Err, "does not reproduce")
	testkit.Equal(t, false, disk.Exists(w.Root, "src/layer2_x/a-1/affected.json"))
}

func TestLatestBelievesNoBadRecord(t *testing.T) {
	w := pinnedTree(t)
	record(t, w, withBugIn("1"))
	path := w.Root + "/src/layer2_x/a-1/affected.json"
	sound := testkit.Read(t, path)
	for bad, want := range map[string]string{
		strings.Replace(sound, `"a-1"`, `"b-1"`, 1): `the record of "b-1"`,
		strings.Replace(sound, ": 1,", ": 2,", 1):   "schema_version",
		"{": "ends too early",
	} {
		testkit.Write(t, path, bad)
		row := runTree(t, w, Options{Latest: true}, withBugIn("1")).Rows[0]
		testkit.Equal(t, report.NoVerdict, row.Status)
		testkit.Contains(t, row.Message, want)
	}
}

func TestDriftWithLatestRunsBothAndKeepsTheWorse(t *testing.T) {
	w := pinnedTree(t)
	record(t, w, withBugIn("1"))
	for _, c := range []struct {
		withBug []string
		want    statuses
		note    string
	}{
		{[]string{"1"}, statuses{"a-1@3": report.AsExpected}, "as pinned: reproduced"},
		{[]string{"1", "3"}, statuses{"a-1@3": report.Unexpected}, "as pinned: reproduced"},
		{nil, statuses{"a-1": report.Unexpected}, "3: unreproduced"},
	} {
		result := runTree(t, w, Options{Latest: true, Drift: true}, withBugIn(c.withBug...))
		testkit.Equal(t, c.want, statusesOf(result))
		testkit.Contains(t, result.Rows[0].Message, c.note)
		testkit.Equal(t, new(contract.Reproduced), result.Rows[0].Published)
	}
}
