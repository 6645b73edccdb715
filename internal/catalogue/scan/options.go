package scan

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/slug"
)

// Options adjust a scan. The zero value reads a tree as Vivarium does.
type Options struct {
	Overrides map[string]string // from slugs to projects
	Exclude   []string          // patterns for the names of recipe and layer directories
	// Only, if not nil, says which recipes to read. What several share is then known only of those.
	Only func(slug string) bool
}

// CheckExclusion returns an error unless pattern is one that [path.Match] takes.
func CheckExclusion(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("%s is not a glob pattern; close its brackets", finding.Quote(pattern))
	}
	return nil
}

// CheckOverride returns an error unless a recipe called name can be filed under project.
func CheckOverride(name, project string) error { return cmp.Or(slug.Check(name), slug.Check(project)) }

func (o Options) check() error {
	for _, pattern := range o.Exclude {
		if err := CheckExclusion(pattern); err != nil {
			return fmt.Errorf("exclusion %w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Overrides)) {
		if err := CheckOverride(name, o.Overrides[name]); err != nil {
			return fmt.Errorf("override: %w", err)
		}
	}
	return nil
}
