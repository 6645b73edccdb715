//go:build unix

package site_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

type files = testkit.Files

const abacus, comma = sample.Abacus, sample.Comma

// published returns the sources of the files in a tree's plan.
func published(t *testing.T, w *settings.Workspace) map[string]bool {
	t.Helper()
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	testkit.Equal(t, false, finding.Fails(plan.Findings, false))
	sources := map[string]bool{}
	for _, dir := range plan.Dirs {
		for _, f := range dir.Files {
			sources[f.Source] = true
		}
	}
	return sources
}

func TestWhatStaysPrivate(t *testing.T) {
	const ignored = "*.key\n*.log\n*~\n*.data\nvenv/\n*.js\n*.map\n*.html\n*.wasm\n*.whl\nwheels/\ndist/\npkg/\n" +
		"fixtures/\nverdict.json\n_formicarium/\n**/guests/*\nhidden.ts\n"
	type where struct{ OnSite, InImage bool }
	both, neither, imageOnly := where{true, true}, where{}, where{InImage: true}
	want := map[string]where{
		"deploy.key": neither, "debug.log": neither, "index.html~": neither, "sub/a.key": neither,
		"secrets.js": neither, "embargoed.html": neither, "a.whl": neither, "dist/a.png": neither,
		".env": neither, "sub/.env.local": neither, "clone/.git/config": neither,
		".npmrc": imageOnly, "target/a": imageOnly, "node_modules/a": imageOnly,
		"sub/own.txt": neither, "sub/wanted.log": both, "forced.log": both, "clone/a.txt": both,

		// Products.
		"index.html": both, "sub/index.ja.html": both, "a.highlighted.html": both, "sub/a.wasm": both,
		"coi-serviceworker.js": both, "a.ts": both, "a.js": both, "a.js.map": both, "hidden.ts": neither,
		"hidden.js": neither, "pkg/forced.ts": both, "pkg/forced.js": neither, "pkg/a.wasm": neither,
		"wheels/a.whl": both, "wheels/manifest.json": both, "wheels/token.txt": neither, "sub/wheels/a.whl": neither,
		"guests/a.elf": both, "guests/deep/a.js": both, "guests/a.key": neither, "guests/venv/a.txt": neither,
		"_formicarium/a.bin": both,

		// What is included, and what is not for all that.
		"a.data": both, "venv/a.data": neither, "node_modules/a.data": imageOnly, "sub/.prettierrc": both,
		"fixtures/a.txt": both, "fixtures/b.txt": neither, "assets/a.key": both, "assets/venv/a": both,
		"assets/.env": neither, "assets/.env.example": both, "assets/not.key": neither,
	}
	tree := files{
		".gitignore": ignored,
		"genindex.toml": `include = [
			"*.data", ".prettierrc", "**/fixtures/a.txt", "**/assets/**", "!not.key", ".env.example", ".git"]`,
	}
	for name := range want {
		tree[comma+"/"+name] = ""
	}
	w := sample.Open(t, sample.Join(tree, files{
		comma + "/sub/.gitignore": "own.txt\r\n!wanted.log\r\n",
		comma + "/venv/python":    "-> /usr/bin/python",

		"src/layer1_wasm/_shared/a.key": "", "src/layer1_wasm/_formicarium/a.bin": "",
		"src/layer1_wasm/_shared/verdict.ts":       "",
		"src/layer1_wasm/_embargoed-9/recipe.json": "{}", "src/layer1_wasm/_embargoed-9/index.html": "",
	}))
	testkit.Git(t, w.Root+"/"+comma+"/clone", "init")
	testkit.Git(t, w.Root, "init")
	testkit.Git(t, w.Root, "add", "--force", comma+"/forced.log", comma+"/pkg/forced.ts")

	onSite := published(t, w)
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	image, err := plan.BuildDir(plan.BySlug["abacus-locale-comma"])
	testkit.Must(t, err)
	got := map[string]where{}
	for name := range want {
		isOmitted := slices.ContainsFunc(image.Omit, func(dir string) bool { return layout.Within(dir, name) })
		got[name] = where{onSite[comma+"/"+name], !isOmitted}
	}
	testkit.Equal(t, want, got)
	for name, want := range map[string]bool{
		"_shared/a.key": false, "_shared/verdict.js": true, "_formicarium/a.bin": true,
		"_embargoed-9/index.html": false,
	} {
		if onSite["src/layer1_wasm/"+name] != want {
			t.Errorf("%s should be on the site: %t", name, want)
		}
	}
}

func TestIncludedDirectoryDoesNotBringItsDotfiles(t *testing.T) {
	sources := published(t, sample.Open(t, files{
		".gitignore": "fixture/", "genindex.toml": `include = ["fixture/", ".env.example"]`,
		abacus + "/fixture/a": "", abacus + "/fixture/.env": "",
	}))
	testkit.Equal(t, true, sources[abacus+"/fixture/a"])
	testkit.Equal(t, false, sources[abacus+"/fixture/.env"])
}

func TestIncludeThatTheMessageShowsBringsTheFileIn(t *testing.T) {
	for _, name := range []string{"a.key", "private/deep/a [1].txt", ".hidden/a", "target/a.wasm"} {
		source := abacus + "/" + name
		tree := files{".gitignore": "*.key\nprivate/", source: ""}
		testkit.Equal(t, false, published(t, sample.Open(t, tree))[source])
		tree["genindex.toml"] = regexp.MustCompile(`include = .*\]`).FindString(site.IncludeCure(source))
		testkit.Equal(t, true, published(t, sample.Open(t, tree))[source])
	}
}

func TestRulesThatCannotBeReadPublishNothing(t *testing.T) {
	for mention, tree := range map[string]files{
		"cannot ask Git": {abacus + "/.gitignore": "-> nowhere"},
		"in include":     {"genindex.toml": `include = ["[[:nothing:]]"]`},
	} {
		_, err := site.Load(sample.Open(t, tree), nil)
		testkit.Contains(t, fmt.Sprint(err), mention)
	}
}

func TestLinkPublishesNothingThatGitIgnores(t *testing.T) {
	tree := files{".gitignore": "/keys/a.txt", "keys/a.txt": "", "keys/b.txt": "", abacus + "/all": "-> ../../../keys"}
	sources := published(t, sample.Open(t, tree))
	testkit.Equal(t, "false true", fmt.Sprint(sources["keys/a.txt"], sources["keys/b.txt"]))
	tree[abacus+"/one"] = "-> ../../../keys/a.txt"
	result, err := site.Load(sample.Open(t, tree), nil)
	testkit.Must(t, err)
	testkit.Equal(t, []string{abacus + "/one error bad-link"}, testkit.Brief(result.Findings))
}

func TestPlanAgreesWithGitCheckIgnore(t *testing.T) {
	git, seen := testkit.Need(t, "git"), map[bool]int{}
	patterns := []string{
		"*.key", "a", "/a", "a/", "b/*", "**/b", "a/**/c.txt", "c.*", "[ab]", "?.txt", "b/c.key", "src/*/a-1/b",
		"c.txt ", `\c.txt`, "#a",
	}
	for seed := range uint64(25) {
		rng := rand.New(rand.NewPCG(seed, 33))
		pick := func(from ...string) string { return from[rng.IntN(len(from))] }
		const recipe = "src/layer1_x/a-1/"
		tree := files{"src/layer1_x/a-1/README.md": "# A"}
		var names []string
		for _, dir := range []string{"", "a/", "b/", "a/b/", "b/a/", "a/b/b/"} {
			names = append(names, recipe+dir+"c.txt", recipe+dir+"c.key", recipe+dir+"d")
		}
		for _, name := range names {
			tree[name] = ""
		}
		for range 6 {
			dir := pick("", "src/", recipe, recipe+"a/", recipe+"a/b/")
			tree[dir+".gitignore"] += pick("", "", "!") + pick(patterns...) + pick("\n", "\r\n")
		}
		root := tree.Dir(t)
		testkit.Run(t, root, 0, exec.Command(git, "init", "--quiet", "--template="))
		args := append([]string{"-C", root, "-c", "core.excludesFile=", "check-ignore"}, names...)
		check := exec.Command(git, args...)
		ignored, _ := check.Output() // it exits with 1 if there is none
		onSite := published(t, sample.With(t, settings.Flags{Root: root}))
		for _, name := range names {
			seen[onSite[name]]++
			if onSite[name] == slices.Contains(strings.Fields(string(ignored)), name) {
				t.Fatalf("seed %d: Git disagrees on %s, in %q", seed, name, tree)
			}
		}
	}
	testkit.Equal(t, true, min(seen[true], seen[false]) > 60)
}
