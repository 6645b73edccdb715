package recipe_test

import (
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/recipe"
)

func TestRulesForGuests(t *testing.T) {
	baseline, fix := testkit.Guest("baseline", true), testkit.Guest("fix", true)
	fixWith := func(member string) string { return baseline + ",\n{" + member + ", " + testkit.Guest("fix", false)[1:] }
	const formicarium = `"expected_runtime": "formicarium"`
	// The first guest is on line 3, and the second on line 4.
	for name, c := range map[string]struct{ members, guests, want string }{
		"sound":              {formicarium, baseline + ",\n" + fix, "listed"},
		"two baselines":      {formicarium, baseline + ",\n" + baseline, "4:10 error bad-value"},
		"no baseline":        {formicarium, fix, "2:11 error bad-value"},
		"accepted is a word": {formicarium, fixWith(`"accepted": "yes"`), "4:14 error wrong-type"},
		"accepted is null":   {formicarium, fixWith(`"accepted": null`), "4:14 error wrong-type"},
		"an unknown key":     {formicarium, fixWith(`"acepted": {}`), "4:2 error bad-value"},
		"two references": {
			formicarium, fixWith(`"reference": {"branch": "b", "release": "latest"}`),
			"4:42 error schema-rejects",
		},
		"a short commit": {formicarium, strings.Replace(baseline, "aaaa", "", 1), "3:101 error bad-value"},
		"no tool": {
			formicarium, strings.Replace(baseline, `"tool": "t", `, "", 1),
			"3:1 error missing-key",
		},
		"not allowed":         {formicarium, strings.Replace(baseline, "o/t", "o/other", 1), "3:49 error bad-value"},
		"another runtime":     {`"expected_runtime": "pyodide"`, baseline, "2:11 error bad-value"},
		"and a fix candidate": {`"fix_candidate": {}, ` + formicarium, baseline, "1:71 error bad-value"},
	} {
		const file = "src/layer3_x/a-1/recipe.json"
		const head = `{"schema_version": 1, "language": "c", "title": "T", `
		recipes, findings, err := recipe.Load(testkit.Files{
			file:                                head + c.members + ",\n\"guests\": [\n" + c.guests + "]}",
			"src/layer1_x/formicarium.pin.json": "{}",
			"tools/fixed-guest-builder/allowlist.json": `{"repositories": ["https://github.com/o/t"]}`,
		}.FS(), recipe.Options{})
		testkit.Must(t, err)
		brief := strings.Join(testkit.Brief(findings), "; ")
		got := strings.TrimPrefix(brief, file+":") + strings.Repeat("listed", len(recipes))
		testkit.Equal(t, name+": "+c.want, name+": "+got)
	}
}
