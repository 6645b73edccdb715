package recipe

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/slug"
)

// Options adjust [Load] and [Read]. The zero value reads a tree as Vivarium does.
type Options struct {
	// Overrides maps slugs to projects, as for slug.Parse.
	Overrides map[string]string
	// Exclude holds [path.Match] patterns for the names of recipe and layer directories to skip.
	Exclude []string
	// Only, if not nil, says which recipes to read. What several share is then known only of those.
	Only func(slug string) bool
}

func (o Options) check() error {
	for _, pattern := range o.Exclude {
		if err := layout.CheckExclusion(pattern); err != nil {
			return fmt.Errorf("exclusion %w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Overrides)) {
		for _, word := range []string{name, o.Overrides[name]} {
			if err := slug.Check(word); err != nil {
				return fmt.Errorf("override: %w", err)
			}
		}
	}
	return nil
}
