// Package suite runs the recipes of a tree from source, many at once.
package suite

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// Options say which recipes to run, and how.
type Options struct {
	Names  []string // slugs or directories; none for all
	Layers []int    // none for all
	Shard  Shard

	Runner        runner.Config
	Jobs, Retries int

	Replay, Drift, WriteSnapshots bool
	Out                           string // the directory for the evidence of failures, or ""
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
	workspace *settings.Workspace
	urls      site.URLs
	tree      *scan.Tree
	recipes   []*scan.Recipe
	faults    map[string][]finding.Finding // the tree's errors, by the slug that they are in, or ""
}

// Choose reads the tree, and picks the recipes.
func Choose(w *settings.Workspace, opts Options) (*Suite, error) {
	slugs, slugsErr := w.Slugs(opts.Names)
	urls, urlsErr := w.URLs()
	if err := cmp.Or(opts.check(), w.NeedTree(), slugsErr, urlsErr); err != nil {
		return nil, err
	}
	s := &Suite{Options: opts, workspace: w, urls: urls, tree: scan.Read(w.FS, w.Scan(), nil), faults: map[string][]finding.Finding{}}
	named, err := s.tree.Select(slugs)
	if err = cmp.Or(s.tree.Log.Err, err); err != nil {
		return nil, err
	}
	s.noteFaults(s.tree.Log.Findings)
	for _, r := range s.tree.Recipes {
		if named(r.Slug) && opts.Shard.Has(r.Slug) && (len(opts.Layers) == 0 || slices.Contains(opts.Layers, r.Layer.Number)) {
			s.recipes = append(s.recipes, r)
		}
	}
	if opts.Replay && len(opts.Runner.EngineArgs) == 0 && s.hasLayer(3) {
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
	case o.Retries < 0:
		return errors.New("--retries must be 0 or more")
	}
	return nil
}

func (s *Suite) hasLayer(n int) bool {
	return slices.ContainsFunc(s.recipes, func(r *scan.Recipe) bool { return r.Layer.Number == n && r.HasPage() })
}

// noteFaults files the errors among findings.
func (s *Suite) noteFaults(findings []finding.Finding) {
	recipes := map[string]bool{}
	for _, r := range s.tree.Recipes {
		recipes[r.Slug] = true
	}
	for _, f := range finding.Sort(findings) {
		slug := layout.SlugOf(f.Path)
		if !recipes[slug] {
			slug = ""
		}
		if f.Severity == finding.Error {
			s.faults[slug] = append(s.faults[slug], f)
		}
	}
}

// ErrContradicted says that some recipe is not what the catalogue says.
var ErrContradicted = errors.New("a recipe is unexpected, drifted or broken")

// Conclude returns nil if the results show the chosen part of the catalogue to be true.
func (s *Suite) Conclude(results []Result) error {
	without := 0
	for _, r := range results {
		if r.Status.ContradictsCatalogue() {
			return ErrContradicted
		} else if r.Status == NoVerdict {
			without++
		}
	}
	// An error outside all recipes, such as a link to one that dangles, may hide some.
	if err := s.workspace.Refuse(finding.Log{Findings: s.faults[""]}, "a part of the tree could not be run"); err != nil && len(s.Names) == 0 {
		return err
	}
	switch {
	case len(results) == 0:
		return errors.New("no recipe was chosen; check the root, --layer and --shard")
	case without > 0:
		return fmt.Errorf("no verdict for %s", finding.Count(without, "recipe"))
	}
	return nil
}
