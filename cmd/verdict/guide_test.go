//go:build linux

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// The guide's recipe needs Node and npm's registry. Here an image has scripts in their place, which act as qs does.
// The template's real script is run in package scaffold.
const (
	npmOfTheImage  = `echo "$*" >/repro/installed`
	nodeOfTheImage = `installed=$(tail /repro/installed); echo "qs ${installed##*@}"
		grep -q interpretNumeric "$1" || exit 3
		case $installed in *@6.17.1) ` + showsFix + ` ;; esac; ` + showsBug
	releasesOfQS = `{"versions": ["6.12.0", "6.13.0", "6.17.0", "6.17.1"], "dist-tags": {"latest": "6.17.1"}}`
)

func TestYourOwnCatalogueAsTheGuideSays(t *testing.T) {
	t.Parallel()
	const guide, recipe = "docs/your-catalogue.md", "/src/layer2_docker/qs-astral-entity/"
	w, root := podmanOfItsOwn(t), t.TempDir()
	base := testkit.Files{
		"Dockerfile": "FROM " + w.load(t, image(t, "")) + "\nCOPY npm node /bin/\nRUN chmod +x /bin/npm /bin/node",
		"npm":        "#!/bin/sh\n" + npmOfTheImage, "node": "#!/bin/sh\n" + nodeOfTheImage,
	}.Dir(t)
	w.run(t, "build", "--tag", "docker.io/library/node:24-slim", base)
	testkit.Script(t, w.bin+"/npm", "echo '"+releasesOfQS+"'")
	follow := func(part string) { runOn(t, w, root, 0, testkit.Example(t, guide, "sh", part)) }
	job := func(name string) string { return jobScript(t, testkit.Example(t, guide, "yaml", "name: "+name), nil) }
	published := httptest.NewServer(http.StripPrefix("/bugs", http.FileServer(http.Dir(root+"/_site"))))
	defer published.Close()
	weekly := strings.Replace(job("Weekly"), "verdict run", "verdict run --pages-url "+published.URL+"/bugs", 1)

	follow("genindex new")
	script := regexp.MustCompile(`(?s)async function reproduce.*?\n}\n`).
		ReplaceAllLiteralString(testkit.Read(t, root, recipe, "repro.js"), testkit.Example(t, guide, "js", ""))
	testkit.Write(t, root+recipe+"repro.js", script)
	testkit.Contains(t, runOn(t, w, root, 1, "genindex\n"+weekly).Stdout, "verdict versions qs-astral-entity --record")
	follow("verdict versions")
	follow("genindex site")
	commit(t, root)
	testkit.Must(t, os.RemoveAll(root+"/_site"))
	runOn(t, w, root, 0, job("Site")+"genindex lint --strict")
	testkit.Contains(t, testkit.Read(t, root, "_site/index.html"), "Fixed in 6.17.1")
	testkit.Contains(t, runOn(t, w, root, 0, weekly).Stdout, "qs-astral-entity@6.17.1", "as pinned: reproduced")

	tab := newTab(t)
	testkit.Must(t, tab.Navigate(t.Context(), published.URL+"/bugs/repro/qs/astral-entity/"))
	waitForText(t, tab, "The bug reproduced in the run of 20", "qs 6.13.0", "verdict=reproduced", "library.parse(",
		"verdict run qs-astral-entity")
}

// waitForText waits until a visitor sees all the parts.
func waitForText(t *testing.T, tab browser.Tab, parts ...string) {
	t.Helper()
	eventually(t, func() bool {
		shown, _ := tab.Evaluate(t.Context(), "document.body.innerText") // the page may be on its way
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(shown, part) })
	})
}

func TestVisitorFiltersTheListAndOpensARecipe(t *testing.T) {
	t.Parallel()
	root := testkit.Copy(t, testkit.Repo("testdata/catalogue"))
	const script = "<script>document.title = 'ran'</script>"
	testkit.Write(t, root+"/src/layer1_wasm/abacus-42/README.md", "# Halves\n\n"+script)
	testkit.Run(t, root, 0, shell(t, "genindex site any/path"))
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer server.Close()
	tab := newTab(t)
	evaluate := func(expression string) string {
		value, err := tab.Evaluate(t.Context(), expression)
		testkit.Must(t, err)
		return value
	}
	testkit.Must(t, tab.Navigate(t.Context(), server.URL+"/any/path/"))
	waitForText(t, tab, "Filter", "Halves", "German locale")
	testkit.Equal(t, "864px", evaluate("getComputedStyle(document.body).maxWidth")) // the policy lets the style in

	evaluate(`document.querySelector("input").focus(), String(document.execCommand("insertText", false, "FIXED abac"))`)
	waitForText(t, tab, "1 of 4", "Halves")
	testkit.Equal(t, false, strings.Contains(evaluate("document.body.innerText"), "German locale"))
	evaluate(`String(setTimeout(() => document.querySelector("li:not([hidden]) a").click()))`)
	waitForText(t, tab, "round(2.5) is 3")

	evaluate(`String(setTimeout(() => location.assign("../")))`)
	waitForText(t, tab, "Decimal arithmetic.", script)
	testkit.Equal(t, "Abacus · catalogue", evaluate("document.title"))
}
