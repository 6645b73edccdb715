package output

import (
	"os"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func TestIsCurrent(t *testing.T) {
	want := strings.Repeat("x\n", 100)
	crlf := strings.ReplaceAll(want, "\n", "\r\n")
	for name, c := range map[string]struct {
		content string
		current bool
	}{
		"same":    {want, true},
		"crlf":    {crlf, true},
		"mixed":   {crlf[:30] + want[20:], true},
		"empty":   {"", false},
		"short":   {want[:len(want)-1], false},
		"long":    {want + "\n", false},
		"last cr": {want + "\r", false},
		"cr only": {strings.ReplaceAll(want, "\n", "\r"), false},
		"cr crlf": {"x\r" + crlf[1:], false},
		"mark":    {"\uFEFF" + want, false},
	} {
		if got := (file{old: []byte(c.content), want: []byte(want)}).isCurrent(); got != c.current {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func build(t *testing.T, w *settings.Workspace) *index.Result {
	t.Helper()
	opts, err := w.IndexOptions()
	testkit.Must(t, err)
	built, err := index.Generate(w.FS, opts)
	testkit.Must(t, err)
	return built
}

// write writes the index of a tree, and returns the summary.
func write(t *testing.T, w *settings.Workspace) string {
	t.Helper()
	result, err := Write(w, build(t, w))
	testkit.Must(t, err)
	return result.Summary
}

func TestSummaryNamesWhatIsWrittenAndRemoved(t *testing.T) {
	files := sample.Recipes("1_x/a-1", "1_x/a-2")
	files["src/layer1_x/a-1/roundtrip.json"] = `{"schema_version": 1, "slug": "a-1", "status": "draft",
		"upstream_issue": "https://example.com/", "updated_at": "2026-01-31T12:00:00Z", "x-like": {"slug": "a-2"}}`
	w := sample.Tree(t, files)
	testkit.Contains(t, write(t, w), "2 recipes, 1 project; wrote recipes.json and projects.json")
	testkit.Contains(t, write(t, w), "is current")
	testkit.Must(t, os.RemoveAll(w.Root+"/src/layer1_x/a-2"))
	testkit.Contains(t, write(t, w), "removed 1 recipe: a-2")
}

func TestInvalidTreeWritesNothing(t *testing.T) {
	w := sample.Tree(t, testkit.Files{"src/layer1_x/a-1/recipe.json": "{"})
	testkit.Contains(t, write(t, w), "nothing was written")
	testkit.Equal(t, []string{"src"}, testkit.Names(t, w.Root))
}

func TestCheckSaysHowAFileIsStaleAndItsPatchMendsIt(t *testing.T) {
	const recipes = layout.API + "/recipes.json"
	for cause, spoil := range map[string]func(old string) string{
		"recipes.json is missing":            func(string) string { return sample.Gone },
		"is not JSON that can be read":       func(old string) string { return "<<<<<<<\n" + old },
		"(added: abacus-42; removed: old-1)": strings.NewReplacer(`"abacus-42"`, `"old-1"`).Replace,
		"(changed: abacus-42)":               strings.NewReplacer(`"issue": 42`, `"issue": 1`).Replace,
		"the formatting":                     func(old string) string { return old + "\n" },
	} {
		t.Run(cause, func(t *testing.T) {
			current := testkit.Read(t, testkit.Repo("testdata/catalogue"), recipes)
			w := sample.Open(t, testkit.Files{recipes: spoil(current)})
			result, err := Check(w, build(t, w), "genindex", true)
			testkit.Must(t, err)
			testkit.Equal(t, []string{recipes + " error stale"}, testkit.Brief(result.Findings))
			testkit.Contains(t, result.Findings[0].Cause, cause)

			testkit.Write(t, w.Root+"/patch", string(result.Output))
			testkit.Git(t, w.Root, "apply", "patch")
			result, err = Check(w, build(t, w), "genindex", true)
			testkit.Must(t, err)
			testkit.Contains(t, result.Summary, "is current")
		})
	}
}

func TestCheckInAForkNamesTheRepository(t *testing.T) {
	root := sample.Recipes("1_x/a-1").Dir(t)
	write(t, sample.At(t, root))
	env := map[string]string{"GITHUB_REPOSITORY": "fork/bugs"}
	w, err := settings.Open(settings.Flags{Root: root}, func(name string) string { return env[name] })
	testkit.Must(t, err)
	result, err := Check(w, build(t, w), "genindex", false)
	testkit.Must(t, err)
	testkit.Contains(t, result.Findings[len(result.Findings)-1].Cure, "pass --repo "+address.DefaultRepo)
}

func TestPlaceWhereWritingWouldDoHarmIsRefused(t *testing.T) {
	for target, cause := range map[string]string{
		"../../_data/projects.json": "would replace an input",
		"projects.json":             "both outputs lead to",
		t.TempDir() + "/a.json":     "leads out of the root",
	} {
		w := sample.Open(t, testkit.Files{layout.API + "/recipes.json": "-> " + target})
		_, err := Write(w, build(t, w))
		testkit.Fails(t, err, cause)
	}
}
