package compare

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// A fakeRunner finds the bug in the first of two targets, and a fix in the last.
type fakeRunner struct {
	skipsOriginal bool
	digest        string
	ran           []runner.Target
}

func (f *fakeRunner) Run(_ context.Context, t runner.Target) runner.Outcome {
	f.ran = append(f.ran, t)
	s := contract.NewSnapshot(contract.Unreproduced, 1, t.Image+":latest")
	if len(f.ran) == 1 && !f.skipsOriginal {
		s.Verdict, s.ExitCode = contract.Reproduced, 0
	}
	s.ImageDigest = f.digest
	return runner.Outcome{Verdict: s.Verdict, Report: new(page.Report)}.WithSnapshot(s)
}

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
	return Request{Slug: slug, Dir: t.TempDir(), Record: true, Finder: finder}
}

func branchWith(t *testing.T, changes testkit.Files) string {
	t.Helper()
	files := maps.Clone(source)
	maps.Copy(files, changes)
	return files.Dir(t)
}

func TestRecordBuildsTheBranchAfreshAndVerifiesADraft(t *testing.T) {
	for _, record := range []bool{true, false} {
		q, with := request(t, "a-2"), new(fakeRunner)
		q.BranchSource, q.Record = branchWith(t, testkit.Files{"lib/run.sh": "new"}), record
		_, err := q.Run(t.Context(), with)
		testkit.Must(t, err)
		testkit.Equal(t, []bool{false, record}, []bool{with.ran[0].NoCache, with.ran[1].NoCache})
		roundtrip := testkit.Read(t, q.Place.Root, "src/layer2_x/a-2/roundtrip.json")
		testkit.Equal(t, record, strings.Contains(roundtrip, `"verified"`))
	}
}

func TestBranchIsConfirmedWhateverTheRecipeExpects(t *testing.T) {
	q, with := request(t, "a-1"), new(fakeRunner)
	q.FixCandidate = true
	const recipe = `{"schema_version": 1, "language": "c", "expected_verdict": "unreproduced"}`
	testkit.Write(t, q.Place.Root+"/src/layer1_x/a-1/recipe.json", recipe)
	_, err := q.Run(t.Context(), with)
	testkit.Must(t, err)
	got := []contract.Verdict{with.ran[0].Expected, with.ran[1].Expected}
	testkit.Equal(t, []contract.Verdict{contract.Unreproduced, contract.Reproduced}, got)
}

func TestBranchThatIsRefusedBeforeAnyRun(t *testing.T) {
	for _, c := range []struct{ slug, branch, want string }{
		{"a-2", branchWith(t, nil), "has the same source"},
		{
			"a-1", branchWith(t, testkit.Files{"README.md": "# B", "verdict.json": "{}", ".git/HEAD": ""}),
			"has the same source",
		},
		{"a-2", branchWith(t, testkit.Files{"lib/run.sh": "# TODO(replace this stub): write it"}), "lib/run.sh:1:"},
		{"a-1", testkit.Files{"index.html": "new"}.Dir(t), "has no README.md or recipe.json"},
		{"a-2", testkit.Files{"index.html": "new"}.Dir(t), "has no Dockerfile"},
	} {
		q, with := request(t, c.slug), new(fakeRunner)
		q.BranchSource = c.branch
		_, err := q.Run(t.Context(), with)
		testkit.Contains(t, fmt.Sprint(err), c.want)
		testkit.Equal(t, 0, len(with.ran))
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
		q.BranchSource, q.Original = branchWith(t, testkit.Files{"fix.patch": ""}), t.TempDir()+"/verdict.json"
		testkit.Write(t, q.Original, strings.Replace(testkit.Snapshot, "example/image:1", c.imageTag, 1))
		result, err := q.Run(t.Context(), &fakeRunner{skipsOriginal: true})
		saysSo := strings.Contains(fmt.Sprint(err), "is another recipe's")
		if c.isRefused != saysSo || c.isRefused != (result.Recorded == "") {
			t.Errorf("%+v: recorded in %q, with %v", c, result.Recorded, err)
		}
	}
}

func TestOneImageProvesNothing(t *testing.T) {
	q := request(t, "a-2") // only its own index has the slug
	q.BranchImage, q.OriginalImage = "a:1", "a:2"
	result, err := q.Run(t.Context(), &fakeRunner{digest: "sha256:1"})
	testkit.Must(t, err)
	testkit.Contains(t, fmt.Sprint(result.NotRecorded), "one image")
	q.OriginalImage = q.BranchImage
	_, err = q.Run(t.Context(), nil)
	testkit.Contains(t, fmt.Sprint(err), "one image")
}
