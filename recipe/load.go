package recipe

import (
	"io/fs"
	"reflect"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Options adjust [Load]. The zero value reads a tree as Vivarium does.
type Options struct {
	// Overrides maps slugs to projects, as for slug.Parse.
	Overrides map[string]string
	// Exclude holds [path.Match] patterns for the names of recipe and layer
	// directories to skip.
	Exclude []string
}

// Load reads the recipes of the tree whose root is fsys, on all cores.
//
// Recipes are sorted by layer and slug, and findings by path and position.
// A recipe that is pending, or that has a finding of severity [Error], is left
// out. Load returns an error if the options are invalid, fsys has no layer
// directory, or reading fails.
//
// Load follows only symbolic links that are relative and stay within fsys. To
// see links at all, it needs an [fs.ReadLinkFS], as [os.DirFS] and [os.Root.FS] are.
func Load(fsys fs.FS, opts Options) ([]Recipe, []Finding, error) {
	var mu sync.Mutex
	views := map[*scan.Recipe]Recipe{}
	t := scan.Read(fsys, scan.Options{Overrides: opts.Overrides, Exclude: opts.Exclude}, func(_ int, batch []*scan.Source) {
		mu.Lock()
		defer mu.Unlock()
		for _, source := range batch {
			views[source.Recipe] = view(source)
		}
	})
	if err := t.Err(); err != nil {
		return nil, nil, err
	}
	recipes := make([]Recipe, 0, len(t.Recipes))
	for r := range t.Listed() {
		recipes = append(recipes, views[r])
	}
	return recipes, finding.Sort(t.Log.Findings), nil
}

func view(from *scan.Source) Recipe {
	r := Recipe{
		Slug: from.Slug, Dir: from.Dir, Layer: from.Layer.Number, Project: from.Project, Issue: from.Issue, Path: from.Path,
		Title: from.Title, Japanese: from.Japanese, Preview: (*Preview)(from.Preview),
	}
	if from.Roundtrip != nil {
		r.Roundtrip = from.Roundtrip.Text()
	}
	for _, f := range scan.Fields {
		if v := from.Given(f.Key); v != nil {
			r.set(v)
		} else if f.Default.Kind == document.String { // a list that is not given stays nil
			r.set(&f.Default)
		}
	}
	return r
}

// set stores a member of recipe.json, which the scan has checked, in the field that has its key.
func (r *Recipe) set(v *document.Value) {
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		if field.Tag.Get("key") == v.Key {
			_ = v.Decode(value.Addr().Interface()) // the test of all fields holds the types together
		}
	}
}
