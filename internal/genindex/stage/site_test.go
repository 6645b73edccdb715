//go:build unix

package stage_test

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func buildSite(t *testing.T, w *settings.Workspace, out string) {
	t.Helper()
	result, err := stage.Request{Dir: out, IsWholeSite: true}.Run(w)
	testkit.Must(t, err)
	testkit.Equal(t, false, result.Failed)
}

// crawl follows every link from a page on, and returns all URLs that it has met. Each below top must be in the site.
func crawl(t *testing.T, site files, top string) map[string]bool {
	t.Helper()
	met := map[string]bool{top: true}
	for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
		page, err := url.Parse(queue[0])
		testkit.Must(t, err)
		page.Fragment = ""
		name, isOnSite := strings.CutPrefix(page.String(), top)
		if name == "" || strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		content, exists := site[name]
		_, anchor, hasAnchor := strings.Cut(queue[0], "#")
		if isOnSite && (!exists || hasAnchor && !strings.Contains(content, `id="`+anchor+`"`)) {
			t.Errorf("%s is dead", queue[0])
		}
		if !isOnSite || path.Ext(name) != ".html" {
			continue
		}
		doc, err := html.Parse(strings.NewReader(content))
		testkit.Must(t, err)
		for node := range doc.Descendants() {
			for _, a := range node.Attr {
				if a.Key != "href" && a.Key != "src" {
					continue
				}
				target, err := page.Parse(a.Val)
				testkit.Must(t, err)
				if node.Data != "a" && target.Scheme != "data" && !strings.HasPrefix(target.String(), top) {
					t.Errorf("%s loads %s", page, target)
				}
				if !met[target.String()] {
					met[target.String()] = true
					met[strings.TrimSuffix(target.String(), "#"+target.Fragment)] = true
					queue = append(queue, target.String())
				}
			}
		}
	}
	return met
}

func TestHomePageLeadsToEveryURLOfTheIndex(t *testing.T) {
	const top = "https://example.github.io/catalogue/"
	out := t.TempDir()
	buildSite(t, sample.Open(t, files{abacus + "/i18n.ja.json": "{}", abacus + "/index.ja.html": ""}), out)
	site := contents(t, out)
	met := crawl(t, site, top)
	promised := regexp.MustCompile(`_url(?:_ja)?": "(.*)"`).
		FindAllStringSubmatch(site["api/recipes.json"]+site["api/projects.json"], -1)
	testkit.Equal(t, 14, len(promised))
	for _, m := range append(promised, []string{1: top + "api/recipes.json"}, []string{1: top + "api/projects.json"}) {
		if !met[m[1]] {
			t.Errorf("no link leads to %s", m[1])
		}
	}
	crawl(t, site, "http://localhost/any/other/base/")
}

func TestSiteIsTheSameOnEveryRunAndHasTheCommittedIndex(t *testing.T) {
	w, once, twice := sample.Open(t, nil), t.TempDir(), t.TempDir()
	buildSite(t, w, once)
	buildSite(t, sample.Open(t, sample.Another("gone-1", `"language": "c"`)), twice)
	buildSite(t, w, twice)
	testkit.Equal(t, contents(t, once), contents(t, twice))
	testkit.Equal(t, testkit.Read(t, w.OutDir(), "recipes.json"), testkit.Read(t, once, "api/recipes.json"))

	staged := t.TempDir()
	stageInto(t, w, staged)
	stageInto(t, w, twice)
	testkit.Equal(t, contents(t, staged), contents(t, twice))
}

func TestSiteKeepsThePagesOfOthersButNoStaleIndex(t *testing.T) {
	out := files{"index.html": "own", "repro/abacus/index.html": "own", "api/recipes.json": "stale"}.Dir(t)
	for range 2 {
		buildSite(t, sample.Open(t, nil), out)
		testkit.Equal(t, "own", testkit.Read(t, out, "index.html"))
		testkit.Equal(t, "own", testkit.Read(t, out, "repro/abacus/index.html"))
		testkit.Contains(t, testkit.Read(t, out, "repro/tickd/index.html"), "A clock daemon.")
		testkit.Contains(t, testkit.Read(t, out, "api/recipes.json"), "abacus-42")
	}
}

func TestStagingNeverRemovesTheCommittedIndex(t *testing.T) {
	w := sample.Open(t, nil)
	buildSite(t, w, filepath.Dir(w.OutDir()))
	stageInto(t, w, filepath.Dir(w.OutDir()))
	testkit.Equal(t, []string{"projects.json", "recipes.json"}, testkit.Names(t, w.OutDir()))
}

func TestSiteShowsNothingOfAPrivateFile(t *testing.T) {
	roundtrip := testkit.Read(t, testkit.Repo("testdata/catalogue"), abacus, "roundtrip.json")
	for name, content := range map[string]string{
		"src/layer1_wasm/secret-1/README.md": "# secret",
		abacus + "/README.md":                "# secret",
		abacus + "/recipe.json":              `{"schema_version": 1, "language": "secret", "title": "secret"}`,
		abacus + "/roundtrip.json":           strings.Replace(roundtrip, "example.com", "secret.example", 1),
		"docs/site/_data/projects.json":      `{"projects": {"abacus": {"tagline": "secret"}}}`,
	} {
		for ignored, isShown := range map[string]bool{"": true, "/" + name: false} {
			w, out := sample.Open(t, files{name: content, ".gitignore": ignored}), t.TempDir()
			buildSite(t, w, out)
			site := contents(t, out)
			testkit.Contains(t, site["index.html"], "repro/abacus/42/")
			if strings.Contains(fmt.Sprint(site), "secret") != isShown {
				t.Errorf("with %q ignored, whether the site shows %s should be %t", ignored, name, isShown)
			}
		}
	}
}

func TestSitesIndexNeverReplacesAFullerOne(t *testing.T) {
	w := sample.Open(t, files{".gitignore": "roundtrip.json"})
	_, err := stage.Request{Dir: filepath.Dir(w.OutDir()), IsWholeSite: true}.Run(w)
	testkit.Fails(t, err, "build the site in another directory")
}
