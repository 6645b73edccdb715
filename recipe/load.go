package recipe

import (
	"io/fs"

	"github.com/vivarium-tools/genindex/internal/finding"
)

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
	t, err := Read(fsys, opts)
	if err != nil {
		return nil, nil, err
	}
	recipes := []Recipe{}
	for _, r := range t.Recipes {
		if r.Err != nil {
			return nil, nil, r.Err
		} else if r.IsListed() {
			r.Files = nil
			recipes = append(recipes, *r)
		}
	}
	return recipes, finding.Sort(t.Findings), nil
}
