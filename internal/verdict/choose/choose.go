// Package choose picks the recipes that a command is to run.
package choose

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// Options say which recipes are wanted.
type Options struct {
	Names  []string // slugs or directories; none for all
	Layers []int    // none for all
	Shard  Shard
}

// A Shard is one of several parts of a catalogue, counted from 1. The zero value is all of it.
type Shard struct{ Number, Of int }

// Has goes by the slug alone, so that no recipe changes its shard when another is added.
func (s Shard) Has(slug string) bool {
	sum := sha256.Sum256([]byte(slug))
	return s.Of == 0 || binary.BigEndian.Uint64(sum[:])%uint64(s.Of) == uint64(s.Number-1)
}

// Recipes returns those of a plan that are wanted, in the index's order.
func (o Options) Recipes(plan *site.Plan) ([]*recipe.Recipe, error) {
	if slices.ContainsFunc(o.Layers, func(n int) bool { return n < 1 || n > 3 }) {
		return nil, errors.New("--layer must be 1, 2 or 3")
	}
	named, err := plan.Select(o.Names)
	if err != nil {
		return nil, err
	}
	var chosen []*recipe.Recipe
	for _, r := range named {
		isOfLayer := len(o.Layers) == 0 || slices.Contains(o.Layers, r.Layer)
		if isOfLayer && o.Shard.Has(r.Slug) {
			chosen = append(chosen, r)
		}
	}
	return chosen, nil
}

// CheckWhole returns an error if a choice of so many recipes may not be what was meant: it is empty, or
// an error in the sources that is no recipe's, such as a link that dangles, may hide one.
func (o Options) CheckWhole(plan *site.Plan, chosen int) error {
	var inSources finding.Log
	for _, f := range plan.Findings {
		if f.Recipe == "" && f.Severity == finding.Error && layout.Within(layout.Source, f.Path) {
			inSources.Add(f)
		}
	}
	if err := plan.Refuse(inSources, "a part of the tree could not be run"); err != nil && len(o.Names) == 0 {
		return err
	}
	if chosen == 0 {
		return errors.New("no recipe was chosen; check the root, --layer and --shard")
	}
	return nil
}
