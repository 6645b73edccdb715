package schema_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// replacements are put in the place of every value, and under every key.
const replacements = `[null, true, 0, 1, 2, 3, 4, -1, 1.5, "", "x", "v1", "v2", "Not A Slug",
"reproduced", "unreproduced", "pass", "pending",
"draft", "verifying", "verified", "upstream_open", "merged", "blocked",
"layer1-headless", "layer2-ghcr", "layer3-trace",
"https://example.com/", "https://example.com/a b", "2026-01-31T12:00:00Z", "2026-01-31",
[], ["x"], [""], [1], {}, {"x": 1},
{"image": "i"}, {"page_url": "https://example.com/"}, {"owner": "o", "repo": "r", "branch": "b", "image_tag": "t"},
{"fixed": {"verdict": "reproduced", "captured_at": "2026-01-31T12:00:00Z", "source": "layer2-ghcr"}}]`

func parse(t *testing.T, path, text string) *document.Value {
	t.Helper()
	f, err := document.OfIndex.Parse(path, []byte(text))
	if filepath.Ext(path) == ".toml" {
		f, err = document.ParseTOML(path, []byte(text))
	}
	testkit.Must(t, err)
	return &f.Root
}

// mutate makes each change of one field within v in turn, and undoes it after visit.
func mutate(v *document.Value, keys []string, values []document.Value, visit func()) {
	original := *v
	defer func() { *v = original }()
	for i := range original.Items {
		v.Items = slices.Delete(slices.Clone(original.Items), i, i+1)
		visit()
		v.Items = slices.Clone(original.Items)
		for _, value := range values {
			value.Key = original.Items[i].Key
			v.Items[i] = value
			visit()
		}
		v.Items = original.Items
		mutate(&v.Items[i], keys, values, visit)
	}
	for _, key := range keys {
		if v.Kind != document.Object || original.Get(key) != nil {
			continue
		}
		for _, value := range values {
			value.Key = key
			v.Items = append(slices.Clip(original.Items), value)
			visit()
		}
	}
}

func TestBuiltInAgreesWithVivarium(t *testing.T) {
	root := testkit.Vivarium(t)
	values := parse(t, "", replacements).Items
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name *schema.Kind
		glob string
	}{
		{schema.Index, "docs/site/public/api/recipes.json"},
		{schema.Recipe, "src/*/*/recipe.json"},
		{schema.Roundtrip, "src/*/*/roundtrip.json"},
		{schema.Snapshot, "src/*/*/verdict.json"},
		{schema.Manifest, "src/*/*/.vivarium/manifest.toml"},
	} {
		t.Run(c.name.Name, func(t *testing.T) {
			ours := c.name.Builtin()
			theirs, err := c.name.Load(os.DirFS(root))
			testkit.Must(t, err)
			testkit.Equal(t, c.name.SchemaPath(), theirs.Path)

			// The keys that Vivarium's schema knows, which leaves our additions out.
			keys := map[string]bool{"surplus": true}
			parse(t, "", testkit.Read(t, root, c.name.SchemaPath())).Walk(func(v *document.Value) {
				for _, key := range v.Get("properties").Keys() {
					keys[key] = true
				}
			})
			paths, _ := filepath.Glob(filepath.Join(root, c.glob))
			verdicts := map[bool]int{}
			for _, path := range paths {
				doc := parse(t, path, testkit.Read(t, path))
				if list := doc.Get("recipes"); list != nil {
					swap := func(i, j int) {
						list.Items[i], list.Items[j] = list.Items[j], list.Items[i]
					}
					rng.Shuffle(len(list.Items), swap)
					list.Items = list.Items[:3]
				}
				if c.name == schema.Roundtrip { // no real one has verdicts yet
					doc.Items = append(doc.Items, values[len(values)-1])
					doc.Items[len(doc.Items)-1].Key = "verdicts"
					doc = parse(t, "", string(doc.Append(nil, 0)))
				}
				mutate(doc, slices.Sorted(maps.Keys(keys)), values, func() {
					faults, err := theirs.Check(doc)
					testkit.Must(t, err)
					want := faults == nil
					verdicts[want]++
					violations, err := ours.Check(doc)
					if (len(violations) == 0) != want || err != nil {
						text := doc.Append(nil, 0)
						t.Fatalf("Vivarium accepts it: %v; we say %v, %v:\n%s", want, violations, err, text)
					}
				})
			}
			if verdicts[true] < 50 || verdicts[false] < 50 {
				t.Errorf("too few changes of either outcome: %v", verdicts)
			}
			t.Logf("%d accepted, %d rejected", verdicts[true], verdicts[false])
		})
	}
}
