// Package suite runs the recipes of a tree from source, many at once.
package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// Options say which recipes to run, and how.
type Options struct {
	Names        []string // slugs or directories; none for all
	Layers       []int    // none for all
	Pages        []string // directories with a page that is no recipe
	Shard        Shard
	ChangedSince string // a ref of Git's, or "" for all recipes

	Config runner.Config // of the runner that [Suite.Run] is given
	Jobs   int

	Latest, AllPages, Build, Replay, Drift, WriteSnapshots bool
	// Publish, if not nil, makes the run one of layer 2 that pushes its images and writes their snapshots.
	Publish *Publish
	Out     string // the directory for the evidence of failures, or ""
}

// A Shard is one of several parts of a catalogue, counted from 1. The zero value is all of it.
type Shard struct{ Number, Of int }

// Has goes by the slug alone, so that no recipe changes its shard when another is added.
func (s Shard) Has(slug string) bool {
	sum := sha256.Sum256([]byte(slug))
	return s.Of == 0 || binary.BigEndian.Uint64(sum[:])%uint64(s.Of) == uint64(s.Number-1)
}

// A Suite is recipes that are ready to be run.
type Suite struct {
	Options
	plan  *site.Plan
	items []item

	changes   changes
	Unchanged int // how many were left out for that
}

// Choose reads the tree, and picks the recipes.
func Choose(w *settings.Workspace, opts Options) (*Suite, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	c, err := site.Load(w, nil)
	if err != nil {
		return nil, err
	}
	named, err := c.Select(opts.Names)
	if err != nil {
		return nil, err
	}
	s := &Suite{Options: opts, plan: c}
	if opts.Publish != nil {
		if err := s.checkPublish(named); err != nil {
			return nil, err
		}
	}
	for _, r := range named {
		if opts.Shard.Has(r.Slug) && opts.takesLayer(r.Layer) {
			s.items = append(s.items, s.recipeItem(r))
		}
	}
	for _, dir := range opts.Pages {
		page, err := s.pageItem(dir)
		if err != nil {
			return nil, err
		}
		isKnown := func(other item) bool { return other.page == page.page }
		if opts.Shard.Has(page.result.Slug) && !slices.ContainsFunc(s.items, isKnown) {
			s.items = append(s.items, page)
		}
	}
	if err := s.dropUnchanged(); err != nil {
		return nil, err
	}
	if opts.Replay && len(opts.Config.EngineArgs) == 0 && slices.ContainsFunc(s.items, needsReplay) {
		return nil, target.ErrReplay
	}
	if opts.Out != "" {
		err = os.MkdirAll(opts.Out, 0o777) // now, so that a bad path does not waste the run
	}
	return s, err
}

func (o Options) check() error {
	switch {
	case slices.ContainsFunc(o.Layers, func(n int) bool { return n < 1 || n > 3 }):
		return errors.New("--layer must be 1, 2 or 3")
	case o.Jobs < 1:
		return errors.New("--jobs must be 1 or more")
	case o.Latest && o.WriteSnapshots:
		return errors.New("a snapshot is of the recipe as it is pinned; give --latest or --write-snapshots, not both")
	case o.Config.Retries < 0:
		return errors.New("--retries must be 0 or more")
	}
	return nil
}

func (o Options) takesLayer(n int) bool {
	return (len(o.Layers) == 0 || slices.Contains(o.Layers, n)) && (o.Publish == nil || n == 2)
}

func needsReplay(i item) bool {
	return i.recipe != nil && i.recipe.Layer == 3 && i.recipe.HasPage()
}

// ErrContradicted says that some recipe is not what the catalogue says.
var ErrContradicted = errors.New("a recipe is unexpected, drifted or broken")

// conclude returns nil if the results show the chosen part of the catalogue to be true.
func (s *Suite) conclude(results []Result) error {
	without := 0
	for _, r := range results {
		switch {
		case s.Publish != nil && r.SnapshotWritten: // whatever its verdict
		case s.Publish == nil && r.Status.ContradictsCatalogue():
			return ErrContradicted
		case r.Status.Failed():
			without++
		}
	}
	// An error in the sources that is no recipe's, such as a link that dangles, may hide one.
	var inSources finding.Log
	for _, f := range s.plan.Findings {
		if f.Recipe == "" && f.Severity == finding.Error && layout.Within(layout.Source, f.Path) {
			inSources.Add(f)
		}
	}
	if err := s.plan.Refuse(inSources, "a part of the tree could not be run"); err != nil && len(s.Names) == 0 {
		return err
	}
	switch {
	case len(results) == 0 && s.Unchanged == 0:
		return errors.New("no recipe was chosen; check the root, --layer and --shard")
	case without > 0 && s.Publish != nil:
		return fmt.Errorf("%s could not be published", finding.Count(without, "recipe"))
	case without > 0:
		return fmt.Errorf("no verdict for %s", finding.Count(without, "recipe"))
	}
	return nil
}
