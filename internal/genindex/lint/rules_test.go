package lint

import (
	"maps"
	"slices"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// Every rule meets a recipe that has next to nothing, and one that has every fault.
func TestRulesReportExactlyTheirCodes(t *testing.T) {
	const dir = "src/layer3_x/"
	metadata := func(language string) string {
		return `{"schema_version": 1, "title": "a/b#9", "language": "` + language + `"}`
	}
	tree := testkit.Files{
		"docs/site/_data/projects.json": `{"projects": {"b": {}}}`,
		dir + "a-1/README.md":           "",
		dir + "a-2/README.md":           "## First\n\n# TODO: x",
		dir + "a-2/index.html":          "",
		dir + "a-2/Dockerfile":          "FROM a",
		dir + "a-3/Dockerfile":          "FROM a\nCOPY . /",
		dir + "a-3/replay.sh":           "a\r\n",
		dir + "a-2/roundtrip.json":      `{"status": "verified"}`,
		dir + "a-3/index.html":          "<img src=gone.png>",
		dir + "a-3/recipe.json":         metadata("python"),
		dir + "a-4/recipe.json":         metadata("python"),
		dir + "a-5/recipe.json":         metadata("pyton"),
	}
	stale := settings.Settings{
		Overrides: map[string]string{"gone": "b"},
		FileOnly:  settings.FileOnly{Versions: map[string]settings.Versions{"gone": {}}},
	}
	w := settings.Workspace{Settings: stale, Root: tree.Dir(t), FS: tree.FS()}.WithoutGitHub()
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	snapshot, err := document.ParseJSON("", []byte(`{"verdict": "reproduced", "exit_code": 1}`))
	testkit.Must(t, err)
	affected, err := document.ParseJSON("", []byte(`{"slug": "b-1"}`))
	testkit.Must(t, err)
	check := func(want []finding.Code, found []finding.Finding) {
		got := map[finding.Code]bool{}
		for _, f := range found {
			got[finding.Code(f.Code)] = true
		}
		testkit.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(maps.Keys(got)))
	}
	for _, rule := range recipeRules {
		var log finding.Log
		for _, r := range plan.Recipes {
			documents := map[string]*document.File{
				dir + "a-2/verdict.json": snapshot, dir + "a-2/affected.json": affected,
			}
			rule.check(newSubject(&site.Checker{Plan: plan}, r, documents, &log))
		}
		check(rule.codes, log.Findings)
	}
	for _, rule := range treeRules {
		plan.Findings = nil
		rule.check(plan)
		check(rule.codes, plan.Findings)
	}
}
