package index_test

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/recipe"
)

// Each field of recipe.json's schema reaches recipe.Recipe, the index and index.Entry.
func TestEveryFieldIsEverywhere(t *testing.T) {
	const schema = "internal/format/schema/builtin/recipe.schema.json"
	f, err := tree.ReadJSON(os.DirFS(testkit.Repo(".")), schema)
	testkit.Must(t, err)
	forOthers := []string{"schema_version", "$schema", "upstream", "upstream_pr", "fix_candidate", "guests"}
	for rule := range f.Root.Get("properties").All() {
		if slices.Contains(forOthers, rule.Key) {
			continue
		}
		var want any = "reproduced"
		if kind := rule.Get("type"); kind != nil && kind.Text != "string" {
			want = map[string]any{"array": []string{"a"}, "boolean": true}[kind.Text]
		}
		members := map[string]any{"schema_version": 1, "title": "T", "language": "c", rule.Key: want}
		metadata, err := json.Marshal(members)
		testkit.Must(t, err)
		fsys := testkit.Files{"src/layer1_x/a/recipe.json": string(metadata)}.FS()
		recipes, findings, _ := recipe.Load(fsys, recipe.Options{})
		built, err := index.Decode(generate(t, fsys).Recipes)
		if findings != nil || err != nil {
			t.Fatalf("the field %q is refused: %v, %v", rule.Key, findings, err)
		}
		isField := func(name string) bool { return strings.EqualFold(name, strings.ReplaceAll(rule.Key, "_", "")) }
		for _, v := range []any{recipes[0], built.Recipes[0]} {
			got := reflect.ValueOf(v).FieldByNameFunc(isField)
			if !got.IsValid() || !reflect.DeepEqual(got.Interface(), want) {
				t.Errorf("in %T, the field %q is %v, want %v", v, rule.Key, got, want)
			}
		}
	}
}
