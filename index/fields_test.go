package index_test

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/recipe"
)

// tagged returns the fields of a struct by the first word of one of their tags.
func tagged(v any, tag string) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(v).Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get(tag), ","); key != "" {
			fields[key] = value
		}
	}
	return fields
}

// A field of recipe.json is in the table, the two public types and the two schemas.
func TestEveryFieldIsEverywhere(t *testing.T) {
	properties := func(name *schema.Kind, keys ...string) []string {
		f, err := document.ParseJSON("", []byte(testkit.Read(t, testkit.Repo("internal/format/schema/builtin"), path.Base(name.SchemaPath()))))
		testkit.Must(t, err)
		return f.Root.Find(keys...).Get("properties").Keys()
	}
	var table []string
	for _, f := range scan.Fields {
		table = append(table, f.Key)
	}
	without := func(keys, others []string) []string {
		return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(others, key) })
	}
	derived := strings.Fields("slug layer project issue pull pull_url commit commit_url title page_url preview_url source_url page_url_ja verdict_url roundtrip")
	places := map[string][]string{
		"scan.Fields":         table,
		"recipe.Recipe":       slices.Collect(maps.Keys(tagged(recipe.Recipe{}, "key"))),
		"index.Entry":         without(slices.Collect(maps.Keys(tagged(index.Entry{}, "json"))), derived),
		"recipe.schema.json":  without(properties(schema.Recipe), without(slices.Clone(scan.Keys), table)),
		"recipes.schema.json": without(properties(schema.Index, "definitions", "entry"), derived),
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(places))...)))) {
		for place, keys := range places {
			if !slices.Contains(keys, key) {
				t.Errorf("the field %q is missing from %s", key, place)
			}
		}
	}
	if t.Failed() {
		return
	}

	// A value of each field's type gets from the file into both types.
	samples := map[reflect.Kind]any{reflect.String: "reproduced", reflect.Slice: []string{"a"}, reflect.Bool: true, reflect.Int64: int64(7)}
	for key, field := range tagged(recipe.Recipe{}, "key") {
		want := samples[field.Kind()]
		metadata, err := json.Marshal(map[string]any{"schema_version": 1, "title": "T", "language": "c", key: want})
		testkit.Must(t, err)
		fsys := testkit.Files{"src/layer1_x/a/recipe.json": string(metadata)}.FS()
		recipes, findings, _ := recipe.Load(fsys, recipe.Options{})
		built, err := index.Decode(generate(t, fsys).Recipes)
		if len(recipes) == 0 || err != nil {
			t.Fatalf("the field %q is refused: %v", key, findings)
		}
		got := []any{tagged(recipes[0], "key")[key].Interface(), tagged(built.Recipes[0], "json")[key].Interface()}
		if !reflect.DeepEqual(got, []any{want, want}) {
			t.Errorf("the field %q gives %v, want %v", key, got, want)
		}
	}
}
