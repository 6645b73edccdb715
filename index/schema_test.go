package index_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

const schemaPath = "docs/site/public/api/recipes.schema.json"

// doubling returns a schema in which each rule applies the next one twice.
func doubling(levels int) string {
	var defs strings.Builder
	for i := range levels {
		fmt.Fprintf(&defs, `"d%d": {"anyOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}, `, i, i+1)
	}
	return fmt.Sprintf(`{"$ref": "#/$defs/d0", "$defs": {%s"d%d": {}}}`, &defs, levels)
}

func TestTreeSchema(t *testing.T) {
	list := func(rules string) string { return `{"properties": {"recipes": {` + rules + `}}}` }
	entry := func(rules string) string { return list(`"items": {` + rules + `}`) }
	field := func(name, rules string) string { return entry(`"properties": {"` + name + `": {` + rules + `}}`) }
	const a, b = "src/layer1_x/a-1", "src/layer2_y/b-2"

	for name, c := range map[string]struct{ schema, want, mention string }{
		"accepts": {entry(`"required": ["slug"]`), "", ""},
		"true":    {`true`, "", ""},
		"false":   {`false`, schemaPath + " error schema-rejects", ""},
		"tag": {
			field("tags", `"items": {"enum": ["ok"]}`),
			a + "/recipe.json:1:55 error schema-rejects", `item 2 of "tags" must be "ok", found "no"`,
		},
		"README title":  {field("title", `"maxLength": 3`), a + "/README.md:2:1 error schema-rejects", ""},
		"written title": {field("title", `"minLength": 3`), b + "/recipe.json:1:11 error schema-rejects", ""},
		"roundtrip": {
			field("roundtrip", `"properties": {"é/ %": {"format": "uri"}}`),
			b + "/roundtrip.json:1:10 error schema-rejects", "absolute URL",
		},
		"derived":  {field("issue", `"maximum": 1`), b + " error schema-rejects", `"issue" must be 1 or less`},
		"required": {entry(`"required": ["verdict_url"]`), a + " error schema-rejects", `"verdict_url" is missing`},
		"header": {
			`{"properties": {"index": {"const": "v2"}, "recipes": {"items": {}}}}`,
			schemaPath + " error schema-rejects", `must be "v2"`,
		},
		"at most one":  {list(`"maxItems": 1, "items": {}`), schemaPath + " error schema-rejects", "maxItems"},
		"at least two": {list(`"minItems": 2, "items": {}`), "", ""},
		"contains": {
			list(`"contains": {"required": ["x"]}, "items": {}`),
			schemaPath + " error schema-rejects", "",
		},
		"first only": {list(`"prefixItems": [true], "items": {"required": ["verdict_url"]}`), "", ""},
		"rule elsewhere": {
			`{"properties": {"recipes": {"items": {}}}, "allOf": [` + list(`"maxItems": 1`) + `]}`,
			schemaPath + " error schema-rejects", "",
		},
		"draft 7": {
			`{"$schema": "http://json-schema.org/draft-07/schema#", ` + field("layer", `"const": 1`)[1:],
			b + " error schema-rejects", "",
		},
		"neighbour": {
			`{"$id": "https://example.com/v/api/recipes.schema.json", ` + entry(`"$ref": "../spec/layer1.json"`)[1:],
			b + " error schema-rejects", `"layer" must be 1`,
		},
		"spaced name": {entry(`"$ref": "a b é.json"`), b + " error schema-rejects", `"layer" must be 1`},
		"own directory": {
			`{"$id": "https://example.com/index.json", ` + entry(`"$ref": "a%20b%20%C3%A9.json"`)[1:],
			b + " error schema-rejects", `"layer" must be 1`,
		},
		"spaced rule": {
			`{"$defs": {"a é": {"const": 1}}, ` + field("layer", `"$ref": "#/$defs/a%20%C3%A9"`)[1:],
			b + " error schema-rejects", `"layer" must be 1`,
		},
		"empty array": {
			field("tags", `"const": []`),
			a + "/recipe.json:1:48 error schema-rejects", `"tags" must be [], found ["ok", "no"]`,
		},
		"enum of lists": {
			field("tags", `"enum": [[], {"a": [1]}]`),
			a + "/recipe.json:1:48 error schema-rejects", `must be [] or {"a": [1]}`,
		},
		"dependent": {
			entry(`"dependentRequired": {"roundtrip": ["symptom"]}`),
			b + " error schema-rejects", `"symptom" is missing from the entry, which has "roundtrip"`,
		},
		"code point": {
			field("title", `"pattern": "^[\\u0042]\\\\?u?$"`),
			a + "/README.md:2:1 error schema-rejects", "",
		},
		"doubling":        {doubling(18), schemaPath + " error bad-schema", "its rules multiply"},
		"little doubling": {doubling(5), "", ""},
		"back-reference": {
			`{"patternProperties": {"(a)\\1": {}}}`,
			schemaPath + ":1:34 error bad-schema", "back-references are not supported",
		},
		"vast":        {`{"enum": [` + strings.Repeat("0,", 15_000) + `0]}`, schemaPath + " error too-large", "values"},
		"tiny number": {field("issue", `"minimum": 1e-9999999`), "", ""},

		"not JSON":  {`{,}`, schemaPath + ":1:2 error invalid-json", ""},
		"no schema": {`{"type": 5}`, schemaPath + ":1:10 error bad-schema", `must be one of "array"`},
		"remote": {
			`{"$ref": "http://127.0.0.1:1/x.json"}`,
			schemaPath + " error bad-schema", "never loaded from the network",
		},
		"local file": {`{"$ref": "file:///x.json"}`, schemaPath + " error bad-schema", "never loaded"},
		"loop":       {`{"$ref": "#"}`, schemaPath + " error bad-schema", "loop"},
		"lookahead":  {`{"pattern": "(?=a)"}`, schemaPath + ":1:13 error bad-schema", "look-around is not supported"},
	} {
		t.Run(name, func(t *testing.T) {
			result := generate(t, testkit.Files{
				schemaPath:                          c.schema,
				"docs/site/public/spec/layer1.json": `{"properties": {"layer": {"const": 1}}}`,
				"docs/site/public/api/a b é.json":   `{"properties": {"layer": {"const": 1}}}`,
				"docs/site/_data/projects.json":     `{"projects": {}}`,
				a + "/README.md":                    "\n# Long\n",
				a + "/recipe.json":                  `{"schema_version": 1, "language": "c", "tags": ["ok", "no"]}`,
				b + "/recipe.json":                  `{"title": "B", "schema_version": 1, "language": "c"}`,
				b + "/roundtrip.json": `{"é/ %": "https://x.test/a b", "schema_version": 1, "slug": "b-2", ` +
					`"upstream_issue": "u", "status": "s", "updated_at": "t"}`,
			}.FS())
			testkit.Equal(t, c.want, strings.Join(testkit.Brief(result.Findings), "; "))
			testkit.Contains(t, fmt.Sprint(result.Findings), c.mention)
			testkit.Equal(t, c.want == "", result.OK())
		})
	}
}

// An index is built entry by entry or as a whole, depending on its schema.
func TestBothWaysGiveTheSameBytes(t *testing.T) {
	files := golden(t, "revisions.txtar")
	for i := range 150 {
		files[fmt.Sprintf("src/layer1_wasm/many-%d/README.md", i)] = "# T"
	}
	want := generate(t, files.FS())
	testkit.Equal(t, 154, want.RecipeCount)
	files[schemaPath] = `{"properties": {"recipes": {"uniqueItems": true}}}`
	testkit.Equal(t, want, generate(t, files.FS()))
}

func TestSchemaThatPredatesAField(t *testing.T) {
	files := golden(t, "revisions.txtar")
	files[schemaPath] = testkit.Read(t, testkit.Vivarium(t), schemaPath)
	result := generate(t, files.FS())
	testkit.Equal(t, []string{
		"src/layer1_wasm/ant-1/i18n.ja.json error schema-outdated",
		"src/layer1_wasm/ant-1/recipe.json:1:12 error schema-outdated",
		"src/layer1_wasm/cricket-2/recipe.json:1:107 note pending",
		"src/layer2_docker x/ant-2/i18n.ja.json error schema-outdated",
		"src/layer3_previews/bee-77/preview.json error schema-outdated",
		"src/layer3_previews/bee-99999999999999999999 warning no-metadata",
		"src/layer3_previews/bee-99999999999999999999/preview.json error schema-outdated",
	}, testkit.Brief(result.Findings))
	testkit.Contains(t, result.Findings[1].Message, schemaPath+` predates the field "path_a"`)
}

// The entry's rule is the top's "own", but taken by itself it would be the inner one.
func TestSchemaWithDynamicRefIsNotSplit(t *testing.T) {
	result := generate(t, testkit.Files{
		"src/layer1_x/a/README.md":         "# T",
		"docs/site/public/spec/entry.json": `{"$dynamicRef": "#own", "$defs": {"any": {"$dynamicAnchor": "own"}}}`,
		schemaPath: `{"properties": {"recipes": {"items": {"$ref": "../spec/entry.json"}}},
			"$defs": {"strict": {"$dynamicAnchor": "own", "required": ["never"]}}}`,
	}.FS())
	testkit.Contains(t, fmt.Sprint(result.Findings), `"never" is missing`)
}

func TestEachFieldIsBlamedOnItsInput(t *testing.T) {
	const a, p = "src/layer2_x/a-1", "src/layer3_y/p"
	files := testkit.Files{
		a + "/README.md": "\n# T\n", a + "/i18n.ja.json": "{}",
		a + "/roundtrip.json": `{"schema_version": 1, "slug": "a-1", "upstream_issue": "u", "status": "s", ` +
			`"updated_at": "t"}`,
		a + "/recipe.json": `{"schema_version": 1,
"language": "c",
"tags": [],
"symptom": "s",
"severity": "s",
"expected_verdict": "reproduced",
"expected_runtime": "r",
"path_a": true}`,
		p + "/recipe.json": `{"title": "P", "schema_version": 1, "language": "c"}`,
		p + "/preview.json": "{\"repository\": \"o/n\",\n\"issue\": 1,\n\"pull\": 2,\n" +
			`"commit": "` + strings.Repeat("a", 40) + `"}`,

		"src/layer3_y/domain.json": `{"domain": "example.com"}`, "docs/site/_data/projects.json": `{"projects": {}}`,
	}
	const m, pj = a + "/recipe.json", p + "/preview.json"
	blamed := map[string][]string{
		"slug":             {a, p},
		"layer":            {a, p},
		"project":          {a, p},
		"source_url":       {a, p},
		"page_url":         {a},
		"verdict_url":      {a},
		"preview_url":      {p},
		"issue":            {a, pj + ":2:10"},
		"pull":             {pj + ":3:9"},
		"commit":           {pj + ":4:11"},
		"pull_url":         {pj},
		"commit_url":       {pj},
		"title":            {a + "/README.md:2:1", p + "/recipe.json:1:11"},
		"page_url_ja":      {a + "/i18n.ja.json"},
		"roundtrip":        {a + "/roundtrip.json"},
		"language":         {m + ":2:13", p + "/recipe.json:1:49"},
		"tags":             {m + ":3:9", p + "/recipe.json"},
		"symptom":          {m + ":4:12"},
		"severity":         {m + ":5:13"},
		"expected_verdict": {m + ":6:21"},
		"expected_runtime": {m + ":7:21"},
		"path_a":           {m + ":8:11"},
	}
	for field, places := range blamed {
		for _, whole := range []string{"", `"uniqueItems": true, `} {
			items := `"items": {"properties": {"` + field + `": {"type": "null"}}}`
			files[schemaPath] = `{"properties": {"recipes": {` + whole + items + `}}}`
			brief := strings.Join(testkit.Brief(generate(t, files.FS()).Findings), " ")
			got := strings.ReplaceAll(brief, " error schema-rejects", "")
			testkit.Equal(t, field+": "+strings.Join(places, " "), field+": "+got)
		}
	}
}

func TestIncompleteIndexIsNotJudgedAsAList(t *testing.T) {
	result := generate(t, testkit.Files{
		"src/layer1_x/a/README.md":      "# T",
		"src/layer1_x/a/recipe.json":    "{",
		"docs/site/_data/projects.json": `{"projects": {}}`,
		schemaPath:                      `{"properties": {"recipes": {"minItems": 1}}}`,
	}.FS())
	testkit.Equal(t, []string{"src/layer1_x/a/recipe.json:1:2 error invalid-json"}, testkit.Brief(result.Findings))
}
