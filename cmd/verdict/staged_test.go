//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

func TestEveryURLOfAStagedSiteIsServed(t *testing.T) {
	t.Parallel()
	root, built := testkit.Copy(t, testkit.Repo("testdata/catalogue")), t.TempDir()
	testkit.Write(t, root+"/src/layer1_wasm/abacus-42/i18n.ja.json", "{}")
	const redirects = "[redirects]\n'abacus/comma' = 'abacus-locale-comma'\n"
	testkit.Write(t, root+"/genindex.toml", testkit.Read(t, root, "genindex.toml")+redirects)
	server := httptest.NewServer(http.StripPrefix("/a/prefix", http.FileServer(http.Dir(built))))
	defer server.Close()
	base := server.URL + "/a/prefix"

	w, err := settings.Open(settings.Flags{Root: root, PagesURL: base}, os.Getenv)
	testkit.Must(t, err)
	_, err = (stage.Request{Dir: built}).Run(w)
	testkit.Must(t, err)
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)

	urls := regexp.MustCompile(regexp.QuoteMeta(base)+`[^"]*`).FindAllString(string(plan.Index.Recipes), -1)
	testkit.Equal(t, 7, len(urls))
	for _, url := range append(urls, base+"/repro/abacus/comma/verdict.json") {
		body, err := target.Download(t.Context(), url, document.MaxFile)
		testkit.Must(t, err)
		if !regexp.MustCompile(`vivarium-contract|"canonical"|"exit_code"`).Match(body) {
			t.Errorf("%s is no page and no snapshot: %s", url, body)
		}
	}
	for path, want := range map[string]string{
		"/repro/abacus/42/":    "round(2.5) is 3",
		"/ja/repro/abacus/42/": "round(2.5) is 3",
		"/repro/abacus/comma/": "1,5 + 1 = 16",
	} {
		testkit.Contains(t, testkit.Run(t, "", 0, browsing(t, "page", base+path, "--timeout=1m")).Stdout, want)
	}
}

func TestWhatIsStagedIsWhatIsServed(t *testing.T) {
	t.Parallel()
	for seed := range uint64(15) {
		tree, slugs := testkit.RandomTree(rand.New(rand.NewPCG(seed, 3)), 0)
		tree["genindex.toml"] += "'old/1' = '" + slugs[0] + "'"
		w, err := settings.Open(settings.Flags{Root: tree.Dir(t)}, os.Getenv)
		testkit.Must(t, err)
		built := t.TempDir()
		_, err = (stage.Request{Dir: built}).Run(w)
		testkit.Must(t, err)
		c, err := site.Load(w, nil)
		testkit.Must(t, err)

		// Ask for each file that was staged, and for each file of the tree at each place where it might be.
		staged, asked := testkit.Files{}, map[string]bool{}
		testkit.Must(t, fs.WalkDir(os.DirFS(built), ".", func(name string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() && name != ".genindex-staged.json" {
				staged[name] = testkit.Read(t, built, name)
				asked[name] = true
			}
			return err
		}))
		for source := range tree {
			if parts := strings.SplitN(source, "/", 4); parts[0] == "src" {
				page := strings.Replace(parts[2], "-", "/", 1) + "/" + parts[3]
				for _, name := range []string{
					"repro/" + page, "ja/repro/" + page, "repro/a/" + page, "repro/b/" + page,
					"repro/old/1/" + parts[3],
				} {
					asked[name] = true
				}
			}
		}
		served := testkit.Files{}
		server, err := serve.Site{Plan: c}.Start()
		testkit.Must(t, err)
		for name := range asked {
			if body, err := target.Download(t.Context(), server.URLOf(name), document.MaxFile); err == nil {
				served[name] = string(body)
			}
		}
		server.Close()
		testkit.Equal(t, true, len(staged) > 10)
		testkit.Equal(t, staged, served)
	}
}

func TestRunServesAsTheSiteIsDeployed(t *testing.T) {
	t.Parallel()
	root, out := recipeTree(t), t.TempDir()
	const must = `const must = async (r) => { if (!await r) await new Promise(() => {}); }; `
	for n, script := range []string{
		`document.head.append(Object.assign(document.createElement("base"), { href: "/n/repro/abacus/1/" })); ` +
			`await must((await fetch("data/")).ok)`,
		`await must((await fetch("data?case=2")).url.endsWith("/data/?case=2"))`,
		`document.body.append(Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts",
			srcdoc: "<script>fetch('data/').then(() => parent.postMessage(1, '*'))<\/script>" })); ` +
			`await reply(globalThis)`,
		`await must((await fetch("/repro/abacus/4/data/")).status == 404)`,
	} {
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n+1), "", testkit.Files{
			"index.html":      afterScript(t, n+1, "reproduced", must+script),
			"data/index.html": "",
		})
	}
	testkit.Run(t, root, 0, browsing(t, "run", "--out", out, "--timeout=1m"))
	got := rows(t, out)
	testkit.Equal(t, "", got[0].Message+got[1].Message+got[2].Message)
	testkit.Contains(t, got[3].Message,
		"warning: /repro/abacus/4/data/ is not on the site, which is under /n/; make the reference relative")
}
