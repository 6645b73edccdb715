package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// check returns what the schema a.json says of a document: its violations, or why it cannot be used.
func check(t *testing.T, files testkit.Files, docs ...string) (said string) {
	t.Helper()
	s, err := compile(files.FS(), "a.json")
	if err != nil {
		return err.Error()
	}
	for _, doc := range docs {
		f, err := document.Large.Parse("", []byte(doc))
		testkit.Must(t, err)
		violations, err := s.Check(&f.Root)
		if err != nil {
			return err.Error()
		}
		said += fmt.Sprint(len(violations), ";")
	}
	return said
}

func TestEndlessSchemasAreRefused(t *testing.T) {
	const tree = `{"$dynamicAnchor": "node", "items": {"$dynamicRef": "#node"}}`
	const twice = `"anyOf": [{"$ref": "b.json"}, {"$ref": "b.json"}]`
	const draft2019 = `"$schema": "https://json-schema.org/draft/2019-09/schema"`
	deep := strings.Repeat("[", 40) + strings.Repeat("]", 40)
	for name, c := range map[string]struct {
		files testkit.Files
		want  string
	}{
		"across files": {testkit.Files{
			"a.json": `{"$ref": "b.json"}`,
			"b.json": `{"$ref": "a.json"}`,
		}, "lead in a circle"},
		"below a property": {testkit.Files{
			"a.json": `{"properties": {"x": {"$ref": "b.json"}}}`,
			"b.json": `{"allOf": [{"$ref": "a.json#/properties/x"}]}`,
		}, "lead in a circle"},
		"dynamic": {testkit.Files{
			"a.json": `{"$dynamicAnchor": "node", ` + twice + `}`,
			"b.json": tree,
		}, "rules multiply"},
		"dynamic, in $defs": {testkit.Files{
			"a.json": `{"$ref": "b.json", "$defs": {"n": {"$dynamicAnchor": "node", ` + twice + `}}}`,
			"b.json": tree,
		}, "rules multiply"},
		"recursive": {testkit.Files{
			"a.json": `{` + draft2019 + `, "$recursiveAnchor": true, ` + twice + `}`,
			"b.json": `{` + draft2019 + `, "$recursiveAnchor": true, "items": {"$recursiveRef": "#"}}`,
		}, "rules multiply"},
		"an extended tree": {testkit.Files{
			"a.json": `{"$dynamicAnchor": "node", "$ref": "b.json", "maxItems": 1}`,
			"b.json": tree,
		}, "0;"},
		"a plain tree": {testkit.Files{"a.json": `{"items": {"$ref": "#"}}`}, "0;"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Contains(t, check(t, c.files, deep), c.want) })
	}
}

func TestARejectionIsAlwaysAViolation(t *testing.T) {
	files := testkit.Files{"a.json": `{"properties": {"": {"required": ["a"]}}}`}
	testkit.Equal(t, "1;", check(t, files, `{"a": 1, "": {}}`))
}

// Each pair is a valid value, and an invalid one that a careless key would take for it.
func TestMemoTellsLikeValuesApart(t *testing.T) {
	long := strings.Repeat("x", 2000)
	for schema, pair := range map[string][2]string{
		`{"pattern": "x$"}`:    {`"` + long + `"`, `"` + long + `y"`},
		`{"maxLength": 40}`:    {`"` + long[:40] + `"`, `"` + long[:41] + `"`},
		`{"type": "string"}`:   {`"1"`, `1`},
		`{"required": ["ab"]}`: {`{"ab": 1, "c": 1}`, `{"a": 1, "bc": 1}`},
		`{"required": ["z"]}`:  {`{"` + long + `": 1, "z": 1}`, `{"` + long + `": 1, "y": 1}`},
	} {
		testkit.Equal(t, "0;1;", check(t, testkit.Files{"a.json": schema}, pair[0], pair[1]))
	}
}

func TestDynamicRefUnderAnAbsoluteID(t *testing.T) {
	const list = `{"$id": "https://example.com/spec/a.json", "items": {"$dynamicRef": "#item"},
		"$defs": {"item": {"$dynamicAnchor": "item", "type": "string"}}}`
	testkit.Equal(t, "0;1;", check(t, testkit.Files{"a.json": list}, `["x"]`, `[1]`))
}

func TestEmptyEnumRejectsEverything(t *testing.T) {
	files := testkit.Files{"a.json": `{"properties": {"a": {"enum": []}, "b": {"const": {"enum": []}}}}`}
	testkit.Equal(t, "0;1;", check(t, files, `{"b": {"enum": []}}`, `{"a": null}`))
}

func TestFloodOfFaultsIsOne(t *testing.T) {
	files := testkit.Files{"a.json": `{"properties": {"recipes": {"items": {"required": ["a", "b", "c", "d"]}}}}`}
	index := func(n int) string { return `{"recipes": [` + strings.Repeat("{},", n-1) + "{}]}" }
	testkit.Equal(t, "2400;1;", check(t, files, index(600), index(maxFaults/4+1)))
}
