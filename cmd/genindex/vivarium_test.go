package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestVivariumByteForByte(t *testing.T) {
	want := readIndex(t, testkit.Vivarium(t))
	for _, from := range []string{".", "docs"} {
		root := vivarium(t)
		removeIndex(t, root)
		genindex(t, filepath.Join(root, from), 0, "--strict")
		testkit.Equal(t, want, readIndex(t, root))
	}
}

func TestVivariumIsValid(t *testing.T) {
	out := genindex(t, testkit.Vivarium(t), 0, "validate")
	const want = "genindex: valid: 1 index, 15 recipe.json, 3 roundtrip.json, 3 manifests, 1 snapshot\n"
	testkit.Equal(t, want, out.Stderr)
}

func TestForkChangesOnlyItsURLs(t *testing.T) {
	root := vivarium(t)
	want := strings.NewReplacer(
		`"page_url": "https://aletheia-works.github.io/vivarium/`, `"page_url": "https://someone.github.io/fork/`,
		`"verdict_url": "https://aletheia-works.github.io/vivarium/`, `"verdict_url": "https://someone.github.io/fork/`,
		`"source_url": "https://github.com/aletheia-works/vivarium/`, `"source_url": "https://github.com/someone/fork/`,
	)
	before := readIndex(t, root)
	t.Setenv("GITHUB_REPOSITORY", "someone/fork")
	genindex(t, root, 0)
	testkit.Equal(t, [2]string{want.Replace(before[0]), want.Replace(before[1])}, readIndex(t, root))
}

// snapshot returns the content of every file below root.
func snapshot(t *testing.T, root string) testkit.Files {
	t.Helper()
	files := testkit.Files{}
	testkit.Must(t, filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			files[path] = testkit.Read(t, path)
		}
		return err
	}))
	return files
}

func TestCheckGivesADiffThatApplies(t *testing.T) {
	git := testkit.Need(t, "git")
	retitle := func(t *testing.T, root string) {
		edit(t, filepath.Join(root, "src/layer1_wasm/lark-1585/README.md"), "#1585", "#1585, é")
	}
	write := func(name, content string) func(*testing.T, string) {
		return func(t *testing.T, root string) { testkit.Write(t, filepath.Join(root, name), content) }
	}
	remove := func(name string) func(*testing.T, string) {
		return func(t *testing.T, root string) { testkit.Must(t, os.RemoveAll(filepath.Join(root, name))) }
	}
	for name, c := range map[string]struct {
		change  func(*testing.T, string)
		mention string
	}{
		"title":       {retitle, "(changed: lark-1585)"},
		"added":       {write("src/layer2_docker/new-1/README.md", "# New\n"), "(added: new-1)"},
		"removed":     {remove("src/layer1_wasm/php-12167"), "(removed: php-12167)"},
		"no recipes":  {remove(recipes), "recipes.json is missing"},
		"no projects": {remove(projects), "projects.json is missing"},
		"empty":       {write(projects, ""), "projects.json is not JSON"},
		"cut short":   {write(recipes, "{\n  \"index\""), "recipes.json is not JSON"},
		"odd place":   {write("genindex.toml", `out = 'a b é'`), "is missing"},
		"spaced":      {write("genindex.toml", `out = 'a b'`), "is missing"},
		"marked": {func(t *testing.T, root string) {
			write(recipes, "\uFEFF"+testkit.Read(t, root, recipes))(t, root)
		}, "the same entries"},
		"crlf": {func(t *testing.T, root string) {
			edit(t, filepath.Join(root, recipes), "\n", "\r\n")
			edit(t, filepath.Join(root, projects), "\n", "\r\n")
			genindex(t, root, 0, "check")
			retitle(t, root)
		}, "(changed: lark-1585)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The tree lies below the top of its repository, where git is choosiest.
			top := t.TempDir()
			root := filepath.Join(top, "tree")
			testkit.Must(t, os.CopyFS(root, os.DirFS(testkit.Vivarium(t))))
			testkit.Run(t, top, 0, exec.Command(git, "init", "-q"))
			genindex(t, root, 0, "check")

			c.change(t, root)
			before := snapshot(t, root)
			out := genindex(t, root, 1, "check")
			testkit.Contains(t, out.Stderr, c.mention, "run: genindex [stale]")
			testkit.Equal(t, before, snapshot(t, root))

			apply := exec.Command(git, "apply")
			apply.Stdin = strings.NewReader(out.Stdout)
			testkit.Run(t, root, 0, apply)
			genindex(t, root, 0, "check")
		})
	}
}

func TestVivariumOfNovember(t *testing.T) {
	root := testkit.Shared(t, "vivarium-later")
	genindex(t, root, 0, "check", "--strict")
	// That copy has no pages and no Dockerfiles.
	for line := range strings.Lines(genindex(t, root, 1, "lint", "--quiet").Stderr) {
		if !strings.Contains(line, "no index.html stands") &&
			!strings.Contains(line, "layer 2 recipe needs Dockerfile") {
			t.Error(line)
		}
	}
}
