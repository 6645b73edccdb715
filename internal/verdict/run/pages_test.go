package run

import (
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/engine/enginetest"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
)

func TestEveryPageIsHeldToTheRecipesVerdict(t *testing.T) {
	files := sample.Recipes("1_x/a-1", "2_x/a-2", "3_x/a-3", "1_x/a-4")
	for _, dir := range []string{"src/layer1_x/a-1/", "src/layer3_x/a-3/"} {
		files[dir+"i18n.ja.json"] = ""
		files[dir+"index.ja.html"] = ""
	}
	files["src/layer1_x/_shared/_test/index.html"] = ""
	w := sample.Tree(t, files)

	var opened []string
	b := &browsertest.Browser{Play: func(tab *browsertest.Tab) {
		_, dir, _ := strings.Cut(tab.URL, "/vivarium/")
		opened = append(opened, dir)
		shown := tab.Own(contract.Reproduced, "{}")
		switch dir {
		case "repro/a/1/":
			shown = tab.Own(contract.Unreproduced, "{}")
		case "repro/a/2/":
			testkit.Contains(t, tab.Fetch(browser.Data, "verdict.json"), `"stdout": "run 1\n"`)
			tab.Fetch(browser.Decoration, "a.png")
		case "repro/a/3/":
			testkit.Equal(t, testkit.Snapshot, tab.Fetch(browser.Data, "verdict.json"))
		case "repro/a/4/":
			shown = browsertest.Settled(contract.Reproduced, "a", 5, "{}")
		}
		tab.Show(shown)
	}}
	opts := Options{AllPages: true, Pages: []string{w.Root + "/src/layer1_x/_shared/_test"}}
	result := runTree(t, w, opts, fakes{Browser: b, Engine: enginetest.InTurn("r")})

	testkit.Equal(t, []string{
		"repro/a/1/", "ja/repro/a/1/", "repro/a/4/", "repro/a/2/", "repro/a/3/", "ja/repro/a/3/",
		"repro/a/_shared/_test/",
	}, slices.Compact(opened))
	type news struct {
		Status report.Status
		Cause  string
	}
	got := map[string]news{}
	for _, row := range result.Rows {
		got[row.Slug] = news{row.Status, finding.Cut(row.Cause, 52)}
	}
	testkit.Equal(t, map[string]news{
		"a-1": {report.Broken, "src/layer1_x/a-1/index.ja.html gives reproduced, bu…"},
		"a-2": {report.Broken, "src/layer2_x/a-2/a.png is missing"},
		"a-3": {Status: report.AsExpected},
		"a-4": {report.Broken, "the envelope's bug.issue is 5, but the recipe's is …"},

		"src/layer1_x/_shared/_test": {Status: report.AsExpected},
	}, got)
}

func TestMissingImageFailsAPageOnlyUnderAllPages(t *testing.T) {
	b := &browsertest.Browser{Play: func(tab *browsertest.Tab) {
		tab.Fetch(browser.Decoration, "a.png")
		tab.Show(tab.Own(contract.Reproduced, "{}"))
	}}
	for allPages, want := range map[bool]report.Status{false: report.AsExpected, true: report.Broken} {
		result := runTree(t, sample.Tree(t, sample.Recipes("1_x/a-1")), Options{AllPages: allPages}, fakes{Browser: b})
		testkit.Equal(t, want, result.Rows[0].Status)
	}
}
