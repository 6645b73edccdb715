package index_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func golden(t *testing.T, name string) testkit.Files {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("../testdata/golden", name))
	testkit.Must(t, err)
	files := testkit.Files{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

func generate(t *testing.T, fsys fs.FS) *index.Result {
	t.Helper()
	result, err := index.Generate(fsys, index.Options{Repo: "o/n"})
	testkit.Must(t, err)
	return result
}

func TestGolden(t *testing.T) {
	for _, name := range testkit.Names(t, "../testdata/golden") {
		want := golden(t, name)
		for saving := range testkit.Savings("") {
			t.Run(name+"/"+saving, func(t *testing.T) {
				saved := testkit.Files{}
				for path, content := range want {
					saved[path] = testkit.Savings(content)[saving]
				}
				got := generate(t, saved.FS())
				testkit.Equal(t, want["want/findings"], strings.Join(testkit.Brief(got.Findings), "\n")+"\n")
				testkit.Equal(t, want["want/recipes.json"], string(got.Recipes))
				testkit.Equal(t, want["want/projects.json"], string(got.Projects))
			})
		}
	}
}

func TestBaseURLs(t *testing.T) {
	fsys := testkit.Files{"src/layer1_x/a-1/README.md": "# T"}.FS()
	for _, c := range []struct {
		opts index.Options
		want []string // in the index, or in the error
	}{
		{
			index.Options{},
			[]string{
				`"https://aletheia-works.github.io/vivarium/repro/a/1/"`,
				`"https://github.com/aletheia-works/vivarium/tree/main/src/layer1_x/a-1"`,
			},
		},
		{
			index.Options{Repo: "Me/me.GitHub.io"},
			[]string{`"https://Me.github.io/repro/a/1/"`, `"https://github.com/Me/me.GitHub.io/tree/main/src/`},
		},
		{
			index.Options{Repo: "o/n", PagesURL: "https://p.test/x/", SourceURL: "http://s.test/"},
			[]string{`"https://p.test/x/repro/a/1/"`, `"http://s.test/src/layer1_x/a-1"`},
		},
		{index.Options{Repo: "o"}, []string{"must be OWNER/NAME"}},
		{index.Options{PagesURL: "p.test"}, []string{"a base URL must be"}},
	} {
		result, err := index.Generate(fsys, c.opts)
		if err != nil {
			result = &index.Result{Recipes: []byte(err.Error())}
		}
		testkit.Contains(t, string(result.Recipes), c.want...)
	}
}

// shuffled lists its directories in a random order.
type shuffled struct {
	fstest.MapFS
	seed uint64
}

func (s shuffled) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := s.MapFS.ReadDir(name)
	swap := func(i, j int) {
		entries[i], entries[j] = entries[j], entries[i]
	}
	rand.New(rand.NewPCG(s.seed, 0)).Shuffle(len(entries), swap)
	return entries, err
}

func TestOrderAndCoresChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 1))
		files, broken := testkit.Files{}, seed%2 == 1
		for i := range 1 + rng.IntN(200) {
			dir := fmt.Sprintf("src/layer%d_%c/p%d-%d/", 1+rng.IntN(3), 'a'+rng.IntN(2), rng.IntN(9), i)
			if broken {
				dir = fmt.Sprintf("src/layer%d_a/p-%d/", 1+rng.IntN(4), rng.IntN(40))
			}
			files[dir+"readme.md"] = fmt.Sprint("# ", rng.Int())
			files[dir+"Readme.md"] = fmt.Sprint("# ", rng.Int())
			if rng.IntN(3) > 0 {
				files[dir+"recipe.json"] = fmt.Sprintf(`{"schema_version": 1, "language": "c", "k%d": 0}`, rng.IntN(9))
			}
		}
		runtime.GOMAXPROCS(1)
		want := generate(t, files.FS())
		testkit.Equal(t, !broken, want.OK())
		for _, cores := range []int{1, 2, 16} {
			runtime.GOMAXPROCS(cores)
			testkit.Equal(t, want, generate(t, shuffled{files.FS(), rng.Uint64()}))
		}
	}
}

func TestDecodeKeepsEverything(t *testing.T) {
	want := golden(t, "revisions.txtar")["want/recipes.json"]
	later := strings.Replace(want, `"layer": 1,`, `"layer": 1.0, "added_later": {"x": 1}, "Title": 5,`, 1)
	for name, saved := range testkit.Savings(later) {
		t.Run(name, func(t *testing.T) {
			decoded, err := index.Decode([]byte(saved))
			testkit.Must(t, err)
			got, err := document.Marshal(decoded)
			testkit.Must(t, err)
			testkit.Equal(t, want, string(got))
		})
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		`{"index": "v2", "recipes": 5}`:      `version "v2"`,
		`{"index": 1}`:                       `version 1`,
		`{"recipes": []}`:                    `"index" is missing`,
		`{"index": "v1", "projects": []}`:    `"recipes" is missing`,
		`{"index": "v1", "recipes": [null]}`: `"slug" is missing`,
		`<html>`:                             `not valid JSON`,
		`{"index": "v1", "recipes": [{"slug": "a", "layer": "1"}]}`: `/recipes/0/layer`,
	} {
		_, err := index.Decode([]byte(data))
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestDeepestRoundtripCanBeReadBack(t *testing.T) {
	result := generate(t, testkit.Files{
		"src/layer1_x/a/README.md": "# T",
		"src/layer1_x/a/roundtrip.json": `{"schema_version": 1, "slug": "a", "upstream_issue": "u", "status": "s", ` +
			`"updated_at": "t", "x": ` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + "}",
	}.FS())
	_, err := index.Decode(result.Recipes)
	testkit.Must(t, err)
}
