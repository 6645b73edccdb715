package choose

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/recipe"
)

// committed returns a tree below the top of a checkout, with the branch "base" at its one commit.
func committed(t *testing.T) (root string) {
	t.Helper()
	files := testkit.Files{
		".gitignore": "*.log", "tree/src/layer1_x/_shared/a.js": "", "tree/src/layer2_x/b-3/data.txt": "some data",
	}
	for name, content := range sample.Recipes("1_x/a-1", "1_x/a-2", "2_x/b-3", "2_x/b-4") {
		files["tree/"+name] = content
	}
	top := files.Dir(t)
	testkit.Commit(t, top)
	testkit.Git(t, top, "branch", "base")
	return top + "/tree"
}

// changed returns the recipes whose verdict may have changed since "base", and those whose pages may have.
func changed(t *testing.T, root string) (verdicts, pages string) {
	t.Helper()
	plan := load(t, root)
	changes, err := ChangesSince(plan, "base")
	testkit.Must(t, err)
	those := func(mayHave func(*recipe.Recipe) bool) string {
		isUnchanged := func(r *recipe.Recipe) bool { return !mayHave(r) }
		return slugsOf(slices.DeleteFunc(slices.Clone(plan.Recipes), isUnchanged))
	}
	return those(changes.MayChangeVerdict), those(changes.MayChangePages)
}

func TestChanges(t *testing.T) {
	const all = "a-1 a-2 b-3 b-4"
	for _, c := range []struct {
		change          string // a path to write, or with a minus to remove
		verdicts, pages string
	}{
		{"README.md", "", ""},
		{"src/layer1_x/a-1/index.html", "a-1", ""},
		{"src/layer2_x/b-3/new é.txt", "b-3", ""},
		{"src/layer2_x/b-3/debug.log", "", ""},
		{"-src/layer2_x/b-3/index.html", "b-3", ""},
		{"-src/layer2_x/b-3", "", ""},
		{"src/layer2_x/pin.json", "b-3 b-4", ""},
		{"src/layer1_x/_shared/a.js", "a-1 a-2", all},
		{"-src/layer1_x/_shared", "a-1 a-2", all},
		{"src/layer1_x/scripts/build.ts", "a-1 a-2", ""},
		{"genindex.toml", all, ""},
		{".gitignore", all, ""},
		{"../.gitignore", all, ""},
		{"docs/.gitignore", "", ""},
	} {
		t.Run(c.change, func(t *testing.T) {
			root := committed(t)
			if name, isGone := strings.CutPrefix(c.change, "-"); isGone {
				testkit.Must(t, os.RemoveAll(root+"/"+name))
			} else {
				testkit.Write(t, root+"/"+name, "# changed")
			}
			verdicts, pages := changed(t, root)
			testkit.Equal(t, c.verdicts, verdicts)
			testkit.Equal(t, c.pages, pages)
		})
	}
}

func TestFileThatMovesChangesBothRecipes(t *testing.T) {
	root := committed(t)
	testkit.Git(t, root, "mv", "src/layer2_x/b-3/data.txt", "src/layer2_x/b-4/")
	verdicts, _ := changed(t, root)
	testkit.Equal(t, "b-3 b-4", verdicts)
}

func TestChangesAreSinceTheMergeBase(t *testing.T) {
	root := committed(t)
	for _, change := range []struct{ branch, slug string }{{"base", "b-3"}, {"main", "b-4"}} {
		testkit.Git(t, root, "checkout", change.branch)
		testkit.Write(t, root+"/src/layer2_x/"+change.slug+"/Dockerfile", "FROM a:2")
		testkit.Commit(t, filepath.Dir(root))
	}
	verdicts, _ := changed(t, root)
	testkit.Equal(t, "b-4", verdicts)

	shallow := t.TempDir()
	testkit.Git(t, root, "clone", "--depth=1", "--no-single-branch", "--no-local", filepath.Dir(root), shallow)
	for ref, root := range map[string]string{
		"origin/base": shallow + "/tree", "nothing": root, "--all": root, strings.Repeat("0", 40): root,
	} {
		_, err := ChangesSince(load(t, root), ref)
		testkit.Fails(t, err, "fetch-depth: 0")
	}
}
