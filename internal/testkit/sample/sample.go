// Package sample opens the example catalogue for tests, with changes.
package sample

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// Gone is the content of a file that is to be removed.
const Gone = "(gone)"

// The example's recipes, one of each layer.
const (
	Abacus = "src/layer1_wasm/abacus-42"
	Comma  = "src/layer2_docker/abacus-locale-comma"
	Torn   = "src/layer3_replay/torn-counter"
)

// Open returns the example catalogue with files changed, added or gone.
func Open(t *testing.T, changes testkit.Files) *settings.Workspace {
	t.Helper()
	root := testkit.Copy(t, testkit.Repo("testdata/catalogue"))
	for name, content := range changes {
		path := filepath.Join(root, name)
		if name == "genindex.toml" {
			content = strings.Replace(testkit.Read(t, path), "[overrides]", content+"\n[overrides]", 1)
		}
		testkit.Must(t, os.RemoveAll(path))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			testkit.Symlink(t, target, path)
		} else if content != Gone {
			testkit.Write(t, path, content)
		}
	}
	return With(t, settings.Flags{Root: root})
}

// With opens a workspace with no environment.
func With(t *testing.T, flags settings.Flags) *settings.Workspace {
	t.Helper()
	w, err := settings.Open(flags, func(string) string { return "" })
	testkit.Must(t, err)
	return w
}

// Another returns a sound layer 1 recipe, with more members in its recipe.json.
func Another(slug, members string) testkit.Files {
	dir := "src/layer1_wasm/" + slug
	return testkit.Files{dir + "/README.md": "# " + slug, dir + "/index.html": testkit.MetaTag,
		dir + "/recipe.json": `{"schema_version": 1, ` + members + "}"}
}

// Join returns the files of all the sets.
func Join(sets ...testkit.Files) testkit.Files {
	all := testkit.Files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

// Recipes returns the files of a tree with a sound recipe for each name, such as "2_x/a-1" for src/layer2_x/a-1.
func Recipes(names ...string) testkit.Files {
	files := testkit.Files{}
	for _, name := range names {
		dir := "src/layer" + name + "/"
		files[dir+"recipe.json"] = `{"schema_version": 1, "language": "c", "title": "A"}`
		files[dir+"index.html"] = ""
		files[dir+"Dockerfile"] = "FROM a:1"
		if name[0] == '3' {
			files[dir+"verdict.json"] = testkit.Snapshot
		}
	}
	return files
}

// Tree writes the files into a new directory, and opens that.
func Tree(t *testing.T, files testkit.Files) *settings.Workspace {
	t.Helper()
	return At(t, files.Dir(t))
}

// At opens the tree at root, with no environment.
func At(t *testing.T, root string) *settings.Workspace {
	t.Helper()
	return With(t, settings.Flags{Root: root})
}
