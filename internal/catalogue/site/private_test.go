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
	const ignored = "*.key\n*.tfstate\n*.log\n*~\n*.data\nvenv/\n*.js\n*.wasm\nwheels/\ndist/\npkg/\nfixtures/\n" +
		"verdict.json\n_formicarium/\n**/guests/token.txt\n**/sub/guests/*\n**/deep/wheels\n"
	// Each file says whether it is on the site, and whether it is in an image.
	const both, neither, imageOnly = "true true", "false false", "false true"
	want := map[string]string{
		"deploy.key": neither, "terraform.tfstate": neither, "debug.log": neither, "index.html~": neither,
		"sub/a.key": neither, "venv/a.js": neither, "pkg/a.wasm": neither, "pkg/dist/a.js": neither,
		".env": neither, "sub/.env.local": neither,
		"a.js": both, "sub/a.wasm": both, "wheels/manifest.json": both, "dist/deep/a.png": both, "sub/dist/a.txt": both,
		"dist/a.key": neither, "dist/venv/a.txt": neither, "dist/.gitignore": imageOnly,
		"a.data": both, "fixture/.prettierrc": both, "fixtures/a.txt": both, "fixtures/b.txt": neither,
		"guests/a.elf": both, "guests/token.txt": neither, "sub/guests/a.elf": both, "deep/wheels": neither,
		"assets/a.key": both, "assets/.env": neither,
		".npmrc": imageOnly, "target/a": imageOnly, "node_modules/a": imageOnly,
		"sub/own.txt": neither, "sub/wanted.log": both, "old/own.txt": neither,
	}
	tree := files{
		".gitignore":    ignored,
		"genindex.toml": `include = ["*.data", ".prettierrc", "**/fixtures/a.txt", "assets/"]`,
	}
	for name := range want {
		tree[comma+"/"+name] = ""
	}
	w := sample.Open(t, sample.Join(tree, files{
		comma + "/dist/.gitignore": "*",
		comma + "/sub/.gitignore":  "own.txt\r\n!wanted.log\r\n",
		comma + "/old/.gitignore":  "other.txt\rown.txt\r",
		comma + "/venv/python":     "-> /usr/bin/python",

		"src/layer1_wasm/_shared/a.key": "", "src/layer1_wasm/_formicarium/a.bin": "",
		"src/layer1_wasm/_embargoed-9/recipe.json": "{}", "src/layer1_wasm/_embargoed-9/index.html": "",
	}))
	onSite := published(t, w)
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	_, omitted, err := site.ImageFiles(w, plan.BySlug["abacus-locale-comma"])
	testkit.Must(t, err)
	got := map[string]string{}
	for name := range want {
		isOmitted := slices.ContainsFunc(omitted, func(dir string) bool { return layout.Within(dir, name) })
		got[name] = fmt.Sprint(onSite[comma+"/"+name], !isOmitted)
	}
	testkit.Equal(t, want, got)
	for name, want := range map[string]bool{
		"_shared/a.key":           false,
		"_shared/verdict.js":      true,
		"_formicarium/a.bin":      true,
		"_embargoed-9/index.html": false,
	} {
		testkit.Equal(t, fmt.Sprint(name, want), fmt.Sprint(name, onSite["src/layer1_wasm/"+name]))
	}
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

func TestRulesStartAtTheTopOfTheCheckout(t *testing.T) {
	const key = "src/layer1_x/a-1/a.key"
	marks := map[string]bool{".git/HEAD": false, ".sl/store": false, "no-checkout": true, "tree/.git": true}
	for mark, want := range marks {
		top := files{
			mark:                              "",
			".gitignore":                      "/tree/src/**/*.key",
			"tree/" + key:                     "",
			"tree/src/layer1_x/a-1/README.md": "# A",
		}.Dir(t)
		testkit.Equal(t, want, published(t, sample.With(t, settings.Flags{Root: top + "/tree"}))[key])
	}
}

func TestRulesThatCannotBeReadPublishNothing(t *testing.T) {
	for mention, tree := range map[string]files{
		"what Git ignores": {abacus + "/.gitignore": "-> nowhere"},
		"in include":       {"genindex.toml": `include = ["[[:nothing:]]"]`},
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
	for seed := range uint64(60) {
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
	testkit.Equal(t, true, min(seen[true], seen[false]) > 200)
}
