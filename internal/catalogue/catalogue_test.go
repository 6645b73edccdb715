package catalogue_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/recipe"
)

func load(t *testing.T, files ...testkit.Files) *catalogue.Catalogue {
	t.Helper()
	c, err := catalogue.Load(sample.Tree(t, sample.Join(files...)), nil)
	testkit.Must(t, err)
	return c
}

func TestSelect(t *testing.T) {
	c := load(t, sample.Recipes("1_x/a-1", "2_x/a-2"))
	for _, k := range []struct {
		args, want []string
		cause      string
	}{
		{nil, []string{"a-1", "a-2"}, ""},
		{[]string{"a-2", "a-1", "a-2"}, []string{"a-1", "a-2"}, ""},
		{[]string{c.Root + "/src/layer2_x/a-2/Dockerfile"}, []string{"a-2"}, ""},
		{[]string{c.Root + "/src"}, nil, "is not the directory of a recipe"},
		{[]string{"a-11"}, nil, `did you mean "a-1"?`},
	} {
		chosen, err := c.Select(k.args)
		var slugs []string
		for _, r := range chosen {
			slugs = append(slugs, r.Slug)
		}
		testkit.Equal(t, k.want, slugs)
		testkit.Fails(t, err, k.cause)
	}
}

func TestFaultIsOnlyOfTheRecipeThatHasIt(t *testing.T) {
	c := load(t, sample.Recipes("1_x/a-1", "1_x/a-2", "1_x/a-3", "1_x/a-4"), testkit.Files{
		"src/layer1_x/a-2/recipe.json": "{", "genindex.toml": "[ignore]\na-4 = ['meta-tag']",
	})
	c.Inspect(func(r *recipe.Recipe, log *finding.Log) {
		switch r.Slug {
		case "a-3":
			log.OK(errors.New("it cannot be read"))
		case "a-4":
			log.Add(finding.At(r.Dir).Errorf(finding.MetaTag, "the policy ignores this"))
		}
	})
	for slug, cause := range map[string]string{"a-1": "", "a-2": "invalid-json", "a-3": "cannot be read", "a-4": ""} {
		testkit.Fails(t, c.Fault(c.BySlug[slug]), cause)
	}
	testkit.Fails(t, c.FirstErr(c.Recipes[:2]), "")
	testkit.Fails(t, c.FirstErr(c.Recipes), "cannot be read")
	testkit.Equal(t, true, c.Conclude("").Failed)
}

func TestOwnerOfAnImage(t *testing.T) {
	c := load(t, sample.Recipes("2_x/lost-update", "2_x/postgres-lost-update"))
	for image, want := range map[string]string{
		"example/vivarium-lost-update:c1":               "lost-update",
		"example/vivarium-postgres-lost-update@sha256:": "postgres-lost-update",
		"example/bugs:lost-update":                      "lost-update",
		"example/node:26":                               "",
	} {
		testkit.Equal(t, want, c.OwnerOf(image))
	}
}

func TestSnapshotThatCannotBeTheRecipes(t *testing.T) {
	c := load(t, sample.Recipes("2_x/a-1", "2_x/a-2"))
	for snapshot, want := range map[string][]string{
		testkit.Snapshot:      nil,
		testkit.FixedSnapshot: nil,
		strings.Replace(testkit.Snapshot, ": 0", ": 1", 1):     {"v:1:31 error snapshot-mismatch"},
		strings.Replace(testkit.Snapshot, "image:", "a-2:", 1): {"v:1:74 error snapshot-mismatch"},
	} {
		f, err := document.ParseJSON("v", []byte(snapshot))
		testkit.Must(t, err)
		testkit.Equal(t, want, testkit.Brief(c.CheckSnapshot("a-1", f)))
	}
}

func TestStubsAreFoundInScriptsOnly(t *testing.T) {
	const stub = "# TODO(replace this stub)"
	dir, err := tree.OpenDir(testkit.Files{
		"repro.sh": stub, "lib/a.py": "\n" + stub, "README.md": stub, "node_modules/a.js": stub, "b.sh": "# TODO: tidy",
	}.FS(), ".")
	testkit.Must(t, err)
	want := []string{"lib/a.py:2:3 warning placeholder", "repro.sh:1:3 warning placeholder"}
	testkit.Equal(t, want, testkit.Brief(catalogue.Stubs(dir)))
}
