package recipe

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/parallel"
	"github.com/vivarium-tools/genindex/slug"
)

// Options adjust [Load]. The zero value reads a tree as Vivarium does.
type Options struct {
	// Overrides maps slugs to projects, as for [slug.Parse].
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
	if err := opts.check(); err != nil {
		return nil, nil, err
	}
	var log finding.Log
	candidates := walk(fsys, opts.Exclude, &log)

	recipes := make([]Recipe, len(candidates))
	parallel.For(len(candidates), func(i int) {
		candidates[i].read(&recipes[i], opts.Overrides)
	})
	reportClashes(candidates, recipes)

	kept, found := recipes[:0], false
	for i := range candidates {
		c := &candidates[i]
		log.Merge(c.log)
		found = found || c.isRecipe
		if c.isRecipe && !c.pending && !c.log.Failed() {
			kept = append(kept, recipes[i])
		}
	}
	if log.Err != nil {
		return nil, nil, log.Err
	}
	if !found && !log.Failed() {
		log.Add(finding.At(layout.Source).Warnf(finding.NoRecipes, "no recipes, so the index is empty; check the root and the exclusions"))
	}
	return kept, finding.Sort(log.Findings), nil
}

func (o Options) check() error {
	for _, pattern := range o.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("exclusion %q: %w", pattern, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Overrides)) {
		if err := cmp.Or(slug.Check(name), slug.Check(o.Overrides[name])); err != nil {
			return fmt.Errorf("override: %w", err)
		}
	}
	return nil
}

// reportClashes finds recipes that share a slug or a page.
func reportClashes(candidates []candidate, recipes []Recipe) {
	type page struct{ project, path string }
	slugs := make(map[string]int, len(recipes))
	pages := make(map[page]int, len(recipes))
	for i := range recipes {
		c, r := &candidates[i], &recipes[i]
		if !c.isRecipe {
			continue
		}
		if first, ok := slugs[r.Slug]; ok {
			c.log.Add(finding.At(r.Dir).Errorf(finding.DuplicateSlug,
				"the slug %q is taken by %s; rename one of the two", r.Slug, recipes[first].Dir))
			continue
		}
		slugs[r.Slug] = i

		if r.Project == "" || r.Preview != nil || c.pending {
			continue
		}
		p := page{r.Project, r.Path}
		if first, ok := pages[p]; ok {
			c.log.Add(finding.At(r.Dir).Errorf(finding.DuplicatePage,
				"its page_url, …/repro/%s/%s/, is also that of %s; rename or override one of the two", p.project, p.path, recipes[first].Dir))
			continue
		}
		pages[p] = i
	}
}
