package compare

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

var source = testkit.Files{"README.md": "# A", "Dockerfile": "FROM a:1", "index.html": "", "lib/run.sh": "old"}

// request returns one that records, in a tree with the page a-1 and the containers a-2 and b-2.
func request(t *testing.T, slug string) Request {
	t.Helper()
	files := testkit.Files{
		"docs/site/public/api/recipes.json": `{"index": "v1", "recipes": [{"slug": "a-2", "layer": 2}]}`,
	}
	for _, dir := range []string{"src/layer1_x/a-1", "src/layer2_x/a-2", "src/layer2_x/b-2"} {
		for name, content := range source {
			files[dir+"/"+name] = content
		}
		files[dir+"/roundtrip.json"] = fmt.Sprintf(`{"schema_version": 1, "slug": %q, "status": "draft",
			"upstream_issue": "https://example.com/", "updated_at": "2026-01-31T12:00:00Z"}`, filepath.Base(dir))
	}
	config := runner.Config{Timeout: time.Minute, Progress: func(string) {}}
	finder := target.Finder{Place: settings.Flags{Root: files.Dir(t)}, Config: config}
	return Request{Slug: slug, Dir: t.TempDir(), Expected: contract.Unreproduced, Record: true, Finder: finder}
}

func branchWith(t *testing.T, changes testkit.Files) string {
	t.Helper()
	files := maps.Clone(source)
	maps.Copy(files, changes)
	return files.Dir(t)
}

func runnerWith(t *testing.T, e *enginetest.Engine) *runner.Runner {
	t.Helper()
	return runnertest.Fakes{Engine: e, Browser: browsertest.Always(contract.Unreproduced)}.Runner(t)
}

func TestRecordBuildsTheBranchAfreshAndVerifiesADraft(t *testing.T) {
	for _, record := range []bool{true, false} {
		q, e := request(t, "a-2"), enginetest.InTurn("ru")
		q.BranchSource = branchWith(t, testkit.Files{"lib/run.sh": "new"})
		q.Record = record
		_, err := q.Run(t.Context(), runnerWith(t, e))
		testkit.Must(t, err)
		testkit.Equal(t, false, e.Built[0].NoCache)
		testkit.Equal(t, record, e.Built[1].NoCache)
		roundtrip := testkit.Read(t, q.Finder.Place.Root, "src/layer2_x/a-2/roundtrip.json")
		testkit.Equal(t, record, strings.Contains(roundtrip, `"verified"`))
	}
}

func TestOriginalWithoutTheBugProvesNothing(t *testing.T) {
	q, e := request(t, "a-2"), enginetest.InTurn("u")
	q.BranchSource = branchWith(t, testkit.Files{"lib/run.sh": "new"})
	const recipe = `{"schema_version": 1, "language": "c", "expected_verdict": "unreproduced"}`
	testkit.Write(t, q.Finder.Place.Root+"/src/layer2_x/a-2/recipe.json", recipe)
	result, err := q.Run(t.Context(), runnerWith(t, e))
	testkit.Must(t, err)
	testkit.Fails(t, result.ProvesNothing(), "the original did not reproduce")
	testkit.Fails(t, result.NotRecorded, "proves no fix")
	testkit.Equal(t, outcome.Counts{Unreproduced: 5}, result.Branch.Counts) // whatever the recipe expects
	if strings.Contains(result.Markdown(), "was met") {
		t.Error(result.Markdown())
	}
}

func TestUnconfirmedBranchProvesNothingAndHasNoSnapshot(t *testing.T) {
	q := request(t, "a-1")
	q.FixCandidate = true
	b := &browsertest.Browser{IsBlind: true, Play: func(tab *browsertest.Tab) {
		tab.Show(tab.Own(contract.Reproduced, `{"fix_candidate": {"verdict": "unreproduced"}}`))
	}}
	result, err := q.Run(t.Context(), runnertest.Fakes{Browser: b}.Runner(t))
	testkit.Must(t, err)
	testkit.Fails(t, result.ProvesNothing(), "the branch is unconfirmed")
	testkit.Fails(t, result.NotRecorded, "run it in Chromium")
	testkit.Equal(t, []string{OriginalFile}, testkit.Names(t, q.Dir))
}

func TestOriginalThatCannotBeDownloadedIsAWarning(t *testing.T) {
	nowhere := httptest.NewServer(http.NotFoundHandler())
	defer nowhere.Close()
	q := request(t, "a-2")
	q.BranchImage = "a:1"
	q.Original = nowhere.URL
	var said string
	config := runner.Config{Warn: func(warning string) { said += warning }}
	result, err := q.Run(t.Context(), runnertest.Fakes{Engine: enginetest.InTurn("u"), Config: config}.Runner(t))
	testkit.Must(t, err)
	testkit.Fails(t, result.ProvesNothing(), "")
	testkit.Contains(t, said, "going on without the original")
}

func TestGoldenComparison(t *testing.T) {
	side := func(v contract.Verdict, exitCode int64, day, stdout string) outcome.Run {
		return outcome.Stored(contract.Snapshot{
			Verdict: v, ExitCode: exitCode, ImageTag: "example/abacus-locale-comma:latest", Stdout: stdout,
			ImageDigest: "sha256:" + strings.Repeat(day, 64), CapturedAt: "2026-03-0" + day + "T09:30:00Z",
		})
	}
	result := Result{
		Slug: "abacus-locale-comma", Expected: contract.Unreproduced, CouldRecord: true,
		Original: new(side(contract.Reproduced, 0, "2", "a\nb\n")),
		Branch: outcome.Series{
			Run: side(contract.Unreproduced, 1, "9", "a\n"+testkit.Hostile), Counts: outcome.Counts{Unreproduced: 5},
		},
	}
	testkit.Golden(t, "compare.md", result.Markdown())
}

func TestBranchThatIsRefusedBeforeAnyRun(t *testing.T) {
	for _, c := range []struct{ slug, branch, want string }{
		{"a-2", branchWith(t, nil), "has the same source"},
		{
			"a-1", branchWith(t, testkit.Files{"README.md": "# B", "verdict.json": "{}", "lib/.git/HEAD": ""}),
			"has the same source",
		},
		{"a-2", branchWith(t, testkit.Files{"lib/run.sh": "# TODO(replace this stub): write it"}), "lib/run.sh:1:"},
		{"a-1", testkit.Files{"index.html": "new"}.Dir(t), "has no README.md or recipe.json"},
		{"a-2", testkit.Files{"index.html": "new"}.Dir(t), "has no Dockerfile"},
	} {
		q := request(t, c.slug)
		q.BranchSource = c.branch
		_, err := q.Run(t.Context(), nil)
		testkit.Fails(t, err, c.want)
	}
}

func TestRecordRefusesAnotherRecipesOriginal(t *testing.T) {
	for _, c := range []struct {
		slug, imageTag string
		isRefused      bool
	}{
		{"a-2", "ghcr.io/aletheia-works/vivarium-a-2:c1", false},
		{"a-2", "example/node:26", false},
		{"a-1", "layer1:a-1:original", false},
		{"a-2", "example/fork-b-2:latest", true},
		{"a-2", "ghcr.io/aletheia-works/vivarium-gone-3:c1", true},
		{"a-2", "localhost/verdict/b-2/branch:latest", true},
		{"a-2", "layer1:a-1:original", true},
		{"a-1", "example/node:26", true},
	} {
		q := request(t, c.slug)
		q.BranchSource = branchWith(t, testkit.Files{"fix.patch": ""})
		q.Original = t.TempDir() + "/verdict.json"
		testkit.Write(t, q.Original, strings.Replace(testkit.Snapshot, "example/image:1", c.imageTag, 1))
		result, err := q.Run(t.Context(), runnerWith(t, enginetest.InTurn("u")))
		saysSo := strings.Contains(fmt.Sprint(err), "is another recipe's")
		if c.isRefused != saysSo || c.isRefused != (result.Recorded == "") {
			t.Errorf("%+v: recorded in %q, with %v", c, result.Recorded, err)
		}
	}
}

func TestOneImageProvesNothing(t *testing.T) {
	q := request(t, "a-2") // only its own index has the slug
	q.BranchImage = "a:1"
	q.OriginalImage = "a:2"
	e := &enginetest.Engine{Behave: func(image enginetest.Image) (engine.Result, error) {
		result := enginetest.Ends(contract.Unreproduced, "")
		if image.Files["name"] == q.OriginalImage {
			result = enginetest.Ends(contract.Reproduced, "")
		}
		result.Digest = "sha256:1"
		return result, nil
	}}
	result, err := q.Run(t.Context(), runnerWith(t, e))
	testkit.Must(t, err)
	testkit.Contains(t, fmt.Sprint(result.NotRecorded), "one image")
	q.OriginalImage = q.BranchImage
	_, err = q.Run(t.Context(), nil)
	testkit.Contains(t, fmt.Sprint(err), "one image")
}

func TestRecordCreatesARoundtripWhereTheIssueIsKnown(t *testing.T) {
	for readme, issue := range map[string]string{
		"# o/a#2": "https://github.com/o/a/issues/2",
		"# o/a#2\nhttps://a.example/issues/9, <https://a.example/issues/2>": "https://a.example/issues/2",
		"# A\nLike https://example.com/issues/9":                            "",
	} {
		q := request(t, "a-2")
		dir := q.Finder.Place.Root + "/src/layer2_x/a-2/"
		testkit.Must(t, os.Remove(dir+"roundtrip.json"))
		testkit.Write(t, dir+"README.md", readme)
		q.BranchSource = branchWith(t, testkit.Files{"lib/run.sh": "new"})
		q.Record = false
		result, err := q.Run(t.Context(), runnerWith(t, enginetest.InTurn("ru")))
		testkit.Must(t, err)
		testkit.Equal(t, issue != "", strings.Contains(result.Markdown(), "`--record`"))

		q.Record = true
		_, err = q.Run(t.Context(), runnerWith(t, enginetest.InTurn("ru")))
		if issue == "" {
			testkit.Fails(t, err, `roundtrip.json with "upstream_issue"`)
			continue
		}
		testkit.Must(t, err)
		testkit.Contains(t, testkit.Read(t, dir, "roundtrip.json"), `"upstream_issue": "`+issue, `"verified"`)
	}
}
