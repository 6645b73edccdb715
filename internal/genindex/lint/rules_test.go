package lint

import (
	"maps"
	"slices"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// Every rule meets a recipe that has next to nothing, and one that has every fault.
func TestRulesReportExactlyTheirCodes(t *testing.T) {
	const dir = "src/layer3_x/"
	metadata := func(language string) string {
		return `{"schema_version": 1, "title": "a/b#9", "language": "` + language + `"}`
	}
	w := settings.Workspace{Settings: settings.Settings{Overrides: map[string]string{"gone": "b"}}, FS: testkit.Files{
		"docs/site/_data/projects.json": `{"projects": {"b": {}}}`,
		dir + "a-1/README.md":           "",
		dir + "a-2/README.md":           "## First\n\n# TODO: x", dir + "a-2/index.html": "", dir + "a-2/Dockerfile": "FROM a",
		dir + "a-2/verdict.json": `{"verdict": "reproduced", "exit_code": 1}`, dir + "a-2/roundtrip.json": `{"status": "verified"}`,
		dir + "a-3/recipe.json": metadata("python"), dir + "a-4/recipe.json": metadata("python"), dir + "a-5/recipe.json": metadata("pyton"),
	}.FS()}.WithoutGitHub()
	var sources []*scan.Source // one batch is visited in turn
	c, err := catalogue.Load(w, catalogue.Options{Visit: func(s *scan.Source) error {
		sources = append(sources, s)
		return nil
	}})
	testkit.Must(t, err)

	check := func(want []finding.Code, found []finding.Finding) {
		got := map[finding.Code]bool{}
		for _, f := range found {
			got[finding.Code(f.Code)] = true
		}
		testkit.Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(maps.Keys(got)))
	}
	for _, rule := range recipeRules {
		var found []finding.Finding
		for _, s := range sources {
			files := newRecipeFiles(s, new(texts))
			rule.check(files)
			found = append(found, files.log.Findings...)
		}
		check(rule.codes, found)
	}
	for _, rule := range treeRules {
		subject := &tree{catalogue: c}
		for _, s := range sources {
			subject.recipes = append(subject.recipes, newRecipeFiles(s, new(texts)).recipe)
		}
		rule.check(subject)
		check(rule.codes, subject.log.Findings)
	}
}
