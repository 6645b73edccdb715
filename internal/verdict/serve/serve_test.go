package serve_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

const dir = "src/layer1_x/a-1/"

func tree(t *testing.T) string {
	t.Helper()
	return testkit.Files{
		dir + "README.md": "# T", dir + "index.html": "page", dir + "a.mjs": "", dir + "pkg/a b.wasm": "",
		dir + ".env": "", dir + "target/x": "", dir + "node_modules/x": "",
		dir + "data/index.html": "", dir + "about.html": "", dir + "raw": "<html>",
		dir + "repro.js": "", dir + "repro.ts": "",
		"src/layer1_x/_shared/v.js": "", "src/layer1_x/_template/x": "", "src/layer1_x/package.json": "",
		"genindex.toml": "repo = 'o/site'",
	}.Dir(t)
}

func open(root string) (*settings.Workspace, error) {
	return settings.Open(settings.Flags{Root: root}, func(string) string { return "" })
}

// visit starts the server of a tree's site, and returns it with its URL.
func visit(t *testing.T, root string) (v *serve.Visit, top string) {
	t.Helper()
	w, err := open(root)
	testkit.Must(t, err)
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	v, err = serve.Site{Plan: plan}.Start()
	testkit.Must(t, err)
	t.Cleanup(v.Close)
	return v, v.URLOf("")
}

// ask returns the status, the headers that matter and the body of an answer, and follows no redirect.
func ask(t *testing.T, method, url, host string) string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	testkit.Must(t, err)
	req.Host = host
	resp, err := http.DefaultTransport.RoundTrip(req)
	testkit.Must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	testkit.Must(t, err)
	h := resp.Header.Get
	return fmt.Sprintf("%d %s%s; origins %s; cache %s\n%s",
		resp.StatusCode, h("Location"), h("Content-Type"), h("Access-Control-Allow-Origin"), h("Cache-Control"), body)
}

func get(t *testing.T, url string) string { return ask(t, http.MethodGet, url, "") }

func TestServesAsGitHubPagesDoes(t *testing.T) {
	v, top := visit(t, tree(t))
	project := top + "repro/a/"
	testkit.Contains(t, project, "/site/repro/a/")
	for path, want := range map[string]string{
		"1/":               "200 text/html",
		"1/a.mjs":          "200 text/javascript",
		"1/pkg/a%20b.wasm": "200 application/wasm; origins *",
		"_shared/v.js":     "200 text/javascript",
		"1":                "301 /site/repro/a/1/",
		"1/data?case=2":    "301 /site/repro/a/1/data/?case=2",
		"1/about":          "200 text/html",
		"1/raw":            "200 application/octet-stream",

		"1/.env": "404", "1/target/x": "404", "1/node_modules/x": "404", "1/pkg/": "404",
		"_template/x": "404", "package.json": "404",
		"1/../../../genindex.toml": "404", "1/..%2f..%2f..%2fgenindex.toml": "404",
	} {
		testkit.Contains(t, path+" "+get(t, project+path), path+" "+want)
	}
	testkit.Contains(t, ask(t, http.MethodGet, project+"1/", "example.com"), "421")
	testkit.Contains(t, ask(t, http.MethodGet, project+"1/", "localhost:1"), "200")
	testkit.Contains(t, ask(t, http.MethodPost, project+"1/", ""), "405")
	testkit.Contains(t, get(t, top+"api/recipes.json"), `"slug": "a-1"`)
	testkit.Equal(t, 4, len(v.Warnings())) // of the four private files
}

func TestWarnsOfWhatWouldNotBeDeployed(t *testing.T) {
	root := tree(t)
	testkit.Must(t, os.Chtimes(root+"/"+dir+"repro.ts", time.Time{}, time.Now().Add(time.Hour)))
	v, top := visit(t, root)
	for range 2 {
		offBase := strings.Replace(top+"repro/a/1/", "/site/", "/", 1)
		testkit.Contains(t, get(t, offBase+"a.mjs"), "404", "make the reference relative")
		testkit.Contains(t, get(t, top+"repro/a/1/repro.js"), "200")
	}
	testkit.Equal(t, []string{
		"/repro/a/1/a.mjs is not on the site, which is under /site/; make the reference relative",
		dir + "repro.js is older than repro.ts, so the page runs the old code; build the tree again",
	}, v.Warnings())
}

func TestLiveFollowsTheTree(t *testing.T) {
	root, warnings := tree(t), make(chan string, 100)
	server, top, err := serve.Live{
		Open: func() (*settings.Workspace, error) { return open(root) },
		Warn: func(w string) { warnings <- w },
	}.Start(0)
	testkit.Must(t, err)
	defer server.Close()
	origin := strings.TrimSuffix(top, "/site/")
	testkit.Contains(t, get(t, top), "200 text/html", "no-store", `<a href="repro/a/1/">T</a>`)
	testkit.Contains(t, get(t, origin), "302 /site/")
	testkit.Contains(t, ask(t, http.MethodGet, top, "example.com"), "421")
	for path, want := range map[string]string{
		"repro/a/1/":           "no-store\npage",
		"repro/a/_shared/v.js": "200",
		"repro/a/1/.env":       "404",
		"repro/b/_shared/v.js": "404",
		"genindex.toml":        "404",
		"repro/":               "404",
		"repro/a/":             `<article id="a-1">`,
		"repro/a":              "301 /site/repro/a/",
		"repro/b/":             "404",
	} {
		testkit.Contains(t, get(t, top+path), want)
	}

	testkit.Write(t, root+"/src/layer1_x/b-2/README.md", "# <i>New</i> <b>")
	testkit.Write(t, root+"/src/layer1_x/b-2/index.html", "new")
	testkit.Contains(t, get(t, top+"repro/b/2/"), "\nnew")
	testkit.Contains(t, get(t, top+"api/recipes.json"), `"slug": "b-2"`)
	testkit.Contains(t, get(t, top), "&lt;i&gt;New")

	testkit.Write(t, root+"/src/layer1_x/b-2/recipe.json", "{")
	for _, path := range []string{"repro/b/2/", "api/recipes.json"} {
		testkit.Contains(t, get(t, top+path), "500 text/html", "b-2/recipe.json:1:2: error:")
	}
	testkit.Contains(t, get(t, top), "200", "invalid-json")
	testkit.Contains(t, get(t, top+"repro/a/1/"), "\npage")

	testkit.Write(t, root+"/genindex.toml", "repo = 'o/moved'\n[overrides]\na-1 = 'c'\n[redirects]\n'a/1' = 'a-1'")
	testkit.Contains(t, get(t, origin+"/moved/repro/a/1/"), "url=../../c/a-1/")
	testkit.Must(t, os.Chtimes(root+"/"+dir+"repro.ts", time.Time{}, time.Now().Add(time.Hour)))
	testkit.Contains(t, get(t, origin+"/moved/repro/c/a-1/repro.js"), "200")
	testkit.Contains(t, <-warnings, dir+`.env is left out, since nothing called ".env"`, `include = ["`+dir+`.env"]`)
	testkit.Contains(t, <-warnings, "older than repro.ts")
	testkit.Write(t, root+"/genindex.toml", "rep = 1")
	testkit.Contains(t, get(t, top), "500", "unknown-key")
}

func TestListHasNoDeadLink(t *testing.T) {
	root := testkit.Files{
		"src/layer1_x/a-1/README.md":    "# Sound",
		"src/layer1_x/a-1/index.html":   "<img src=gone.png>",
		"src/layer1_x/a-1/i18n.ja.json": "",
		"src/layer1_x/a-2/README.md":    "# Unbuilt",
		"src/layer1_x/a-2/page.en.html": "",
		"src/layer1_x/a-2/i18n.ja.json": "",
		"src/layer2_x/a-3/README.md":    "# No page",
		"src/layer2_x/a-4/recipe.json":  "{",
		"src/layer2_x/a-4/index.html":   "",
		"src/layer2_x/a-5/README.md":    "# A bad link",
		"src/layer2_x/a-5/index.html":   "",
		"src/layer2_x/a-5/x":            "-> /etc",
	}.Dir(t)
	server, top, err := serve.Live{Open: func() (*settings.Workspace, error) { return open(root) }}.Start(0)
	testkit.Must(t, err)
	defer server.Close()
	list := get(t, top)
	testkit.Contains(t, list, "Unbuilt", "Layer 1, no page until the tree is built", "Layer 2, no page<",
		"[dead-reference]", "[no-metadata]", "[invalid-json]")
	testkit.Contains(t, get(t, top+"repro/a/"), "[dead-reference]", "[invalid-json]")
	links := regexp.MustCompile(`href="(repro/.*?)["#]`).FindAllStringSubmatch(list, -1)
	testkit.Equal(t, 10, len(links))
	for _, link := range links {
		testkit.Contains(t, get(t, top+link[1]), "200 text/html")
	}
}
