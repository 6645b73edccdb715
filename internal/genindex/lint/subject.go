package lint

import (
	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// This file holds what rules are given. Nothing in it is nil: what a recipe lacks reads as empty.

// A recipe is what every rule knows of one. It is kept for all recipes at once, so it is small.
type recipe struct {
	slug, dir, project string
	title              document.Located
	facets             [len(facetKeys)]document.Located
	snapshots          []snapshot // none or one
	isPending          bool
}

// A snapshot is what a recipe's verdict.json claims, and the expected_verdict as it is written.
type snapshot struct {
	catalogue.Snapshot
	expected string
}

// recipeFiles is a recipe whose files can be read.
type recipeFiles struct {
	*recipe
	layer       int
	page        site.Page
	issue, pull int64

	isPreview, isFormicarium bool

	log finding.Log

	source *scan.Source // for the methods below, and not for rules
	texts  *texts
}

func newRecipeFiles(s *scan.Source, texts *texts) *recipeFiles {
	r := &recipeFiles{
		recipe: &recipe{slug: s.Slug, dir: s.Dir, project: s.Project, title: document.Located{Text: s.Title, At: s.TitleAt}, isPending: s.Pending},
		layer:  s.Layer.Number, page: s.Page, issue: s.Issue, isPreview: s.Preview != nil, isFormicarium: s.IsFormicarium(),
		source: s, texts: texts,
	}
	if r.isPreview {
		r.pull = s.Preview.Pull
	}
	for i, key := range facetKeys {
		r.facets[i] = r.metadata(key)
	}
	if r.has(layout.Snapshot) {
		// Validating the snapshot says what keeps it from being read.
		data, _ := s.Listing.ReadFile(layout.Snapshot, document.MaxSnapshot)
		f, _ := document.ParseJSON(r.path(layout.Snapshot), data)
		r.snapshots = []snapshot{{catalogue.SnapshotIn(f), r.metadata(scan.ExpectedVerdict).Text}}
	}
	return r
}

// path returns that of one of the recipe's files, from the root.
func (r *recipeFiles) path(name string) string { return r.source.Listing.Join(name) }

func (r *recipeFiles) has(name string) bool { return r.source.Listing.Has(name) }

// names yields those of the files that are directly in the recipe's directory.
func (r *recipeFiles) names(yield func(string) bool) {
	for _, e := range r.source.Listing.Entries {
		if !e.IsDir() && !yield(e.Name()) {
			return
		}
	}
}

// pageName returns the file in which the author writes the page. What a build makes of it is not linted.
func (r *recipeFiles) pageName() string {
	if r.has(layout.PageSource) {
		return layout.PageSource
	}
	return layout.Page
}

// readme returns the name of the README, or "".
func (r *recipeFiles) readme() string { return r.source.Readme }

// metadata returns a string in recipe.json.
func (r *recipeFiles) metadata(key string) document.Located {
	return r.source.Metadata.Lookup(document.String, key)
}

// roundtrip returns a string in roundtrip.json.
func (r *recipeFiles) roundtrip(path ...string) document.Located {
	return r.source.Roundtrip.Lookup(document.String, path...)
}

// titleDoubts returns what reading the README has held against the title.
func (r *recipeFiles) titleDoubts() []finding.Finding {
	if r.source.SectionTitleWarning == nil {
		return nil
	}
	return []finding.Finding{*r.source.SectionTitleWarning}
}

// text returns one of the recipe's files, which is read only once, and whether that could be done.
// The text is valid until the rule returns.
func (r *recipeFiles) text(name string) ([]byte, bool) {
	if !r.has(name) {
		return nil, false
	}
	return r.texts.get(r.source.Listing, name, &r.log)
}

// A tree is all recipes, with the settings that they are under.
type tree struct {
	catalogue *catalogue.Catalogue
	recipes   []*recipe
	log       finding.Log
	suggester finding.Suggester
}
