//go:build unix

package lint_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func run(t *testing.T, w *settings.Workspace, args ...string) finding.Result {
	t.Helper()
	result, err := lint.Run(w, args)
	testkit.Must(t, err)
	return result
}

func TestStageNeverRefusesWhatLintPasses(t *testing.T) {
	passed := 0
	for seed := range uint64(150) {
		tree, _ := testkit.RandomTree(rand.New(rand.NewPCG(seed, 1)), 2)
		w, out := sample.With(t, settings.Flags{Root: tree.Dir(t), Strict: new(seed%2 == 0)}), t.TempDir()
		if run(t, w).Failed {
			continue
		}
		passed++
		testkit.Write(t, out+"/repro/a/index.html", "the site's own")
		if result, err := (stage.Request{Dir: out}).Run(w); result.Failed || err != nil {
			t.Errorf("seed %d: %v", seed, result.Findings)
		}
	}
	if passed < 30 || passed > 120 {
		t.Errorf("lint passed %d trees, which leaves one outcome nearly untried", passed)
	}
}

func TestLintOfOneRecipeIsItsPartOfTheWhole(t *testing.T) {
	for seed := range uint64(60) {
		tree, slugs := testkit.RandomTree(rand.New(rand.NewPCG(seed, 2)), 5)
		w := sample.With(t, settings.Flags{Root: tree.Dir(t)})
		whole := run(t, w).Findings
		for _, slug := range slugs {
			// A finding is the recipe's if it is in it, or names it or its project.
			want := slices.DeleteFunc(slices.Clone(whole), func(f finding.Finding) bool {
				return !strings.Contains(f.Path+"/", "/"+slug+"/") && !strings.Contains(f.Message, "/"+slug+";") &&
					!strings.Contains(f.Message, fmt.Sprintf("the project %q has no row", slug[:1]))
			})
			testkit.Equal(t, fmt.Sprint(seed, slug, want), fmt.Sprint(seed, slug, run(t, w, slug).Findings))
		}
	}
}

func TestLintOfOneRecipeHasWhatConcernsItElsewhere(t *testing.T) {
	preview := files{
		"src/layer3_replay/abacus-9/recipe.json":  `{"schema_version": 1, "title": "T", "language": "c"}`,
		"src/layer3_replay/abacus-9/preview.json": `{"repository": "a/b", "commit": "` + strings.Repeat("a", 40) + `"}`,
	}
	const spec = "docs/site/public/spec/"
	for _, c := range []struct {
		changes    files
		slug, want string
	}{
		{
			sample.Join(preview, files{"src/layer3_replay/domain.json": "{"}),
			"abacus-9", "src/layer3_replay/domain.json:1:2 error invalid-json",
		},
		{sample.Join(preview, files{"src/layer3_replay/domain.json": "{"}), "torn-counter", ""},
		{
			sample.Join(
				sample.Another("torn-counter-x", `"language": "c"`),
				sample.Another("tickd-torn-counter", `"language": "c"`),
			),
			"tickd-torn-counter",
			torn + " error duplicate-page",
		},
		{
			files{spec + "recipe.schema.json": `{"$ref": "b.json"}`, spec + "b.json": `{"$ref": "recipe.schema.json"}`},
			"abacus-42", spec + "recipe.schema.json error bad-schema",
		},
		{
			files{spec + "recipe.schema.json": `{"$ref": "b.json"}`, spec + "b.json": `{`},
			"abacus-42", spec + "b.json:1:2 error invalid-json",
		},
		{files{abacus + "/data": "-> /etc"}, "abacus-42", abacus + "/data error bad-link"},
		{files{abacus + "/data": "-> nowhere"}, "abacus-42", abacus + "/data error bad-link"},
		{files{abacus + "/data": "-> ."}, "abacus-42", abacus + "/data error bad-link"},
	} {
		testkit.Equal(t, c.want, strings.Join(testkit.Brief(run(t, sample.Open(t, c.changes), c.slug).Findings), "; "))
	}
}

func TestAnUnreadableRecipeIsNoOthersTrouble(t *testing.T) {
	for _, name := range []string{abacus, abacus + "/recipe.json", abacus + "/index.html"} {
		w := sample.Open(t, nil)
		w.FS = testkit.Unreadable(os.DirFS(w.Root), name)
		testkit.Equal(t, nil, testkit.Brief(run(t, w, "torn-counter").Findings))
		for _, args := range [][]string{nil, {"abacus-42"}} {
			_, err := lint.Run(w, args)
			testkit.Contains(t, fmt.Sprint(err), name+": permission denied")
		}
	}
}

func TestAnUnlikeSlugIsNotSuggested(t *testing.T) {
	_, err := lint.Run(sample.Open(t, nil), []string{"zzzzzz"})
	testkit.Equal(t, `the tree has no recipe "zzzzzz"`, fmt.Sprint(err))
}
