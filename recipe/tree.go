package recipe

import (
	"io/fs"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// A Tree is all that there is to know of a catalogue's sources.
type Tree struct {
	Layers   []*Layer  // sorted by name, and so by number
	Recipes  []*Recipe // sorted by layer and slug, broken and pending ones included
	Findings []Finding // of the layers and the recipes; one that concerns several comes once for each
	Overlay  Overlay

	fsys fs.FS
}

// Read is [Load] for a caller that needs the whole tree. A recipe that cannot be read is no error, but has one.
func Read(fsys fs.FS, opts Options) (*Tree, error) {
	var log finding.Log
	log.OK(opts.check())
	t := &Tree{Layers: findLayers(fsys, opts.Exclude, &log), fsys: fsys}
	if log.Err != nil {
		return nil, log.Err
	}
	readers := t.candidates(opts)
	var overlay sync.WaitGroup
	overlay.Go(func() { t.Overlay = readOverlay(fsys) })
	iter.ForEach(readers, func(r *reader) { r.read(opts.Overrides) })
	overlay.Wait()

	taken := takenNames{}
	for _, r := range readers {
		if r.Files.Dir == nil { // it is no recipe
			log.Add(r.log.Findings...)
			continue
		}
		log.Add(taken.claim(&r)...)
		r.Broken = r.log.Failed()
		r.Err = r.log.Err
		for _, f := range r.log.Findings {
			log.Add(f.About(r.Slug))
		}
		t.Recipes = append(t.Recipes, r.Recipe)
	}
	if len(t.Recipes) == 0 && !log.Failed() {
		log.Add(finding.At(layout.Source).Warnf(finding.NoRecipes, "no recipes, so the index is empty").
			WithCure("check the root and the exclusions"))
	}
	t.Findings = log.Findings
	return t, nil
}

// takenNames has the first recipe with each slug, and with each page.
type takenNames map[string]*Recipe

// claim gives r an error if its slug or its page is taken. It returns what concerns the recipe that has the page.
func (taken takenNames) claim(r *reader) []Finding {
	at := finding.At(r.Dir)
	if first := taken[r.Slug]; first != nil {
		r.log.Add(at.Errorf(finding.DuplicateSlug, "the slug %q is taken by %s", r.Slug, first.Dir).
			WithCure("rename one of the two"))
		return nil
	}
	taken[r.Slug] = r.Recipe
	if r.Project == "" || r.Preview != nil || r.Pending {
		return nil
	}
	if first := taken[r.PageDir()]; first != nil {
		clash := at.Errorf(finding.DuplicatePage, "its page_url, …/%s, is also that of %s", r.PageDir(), first.Dir).
			WithCure("rename or override one of the two")
		r.log.Add(clash)
		return []Finding{clash.About(first.Slug)}
	}
	taken[r.PageDir()] = r.Recipe
	return nil
}
