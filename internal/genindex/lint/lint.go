// Package lint finds what makes a valid index false: a dead page, another bug's
// title, a snapshot that says something else.
package lint

import (
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/build"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/limit"
)

// A rule looks at one recipe's files, or at the catalogue as a whole. Rules know
// nothing of each other. docs/findings.md describes each code.
type rule struct {
	recipe    func(*subject)
	catalogue func(*catalogue)
}

var rules = []rule{
	{recipe: missingFile},
	{recipe: deadURL},
	{recipe: metaTag},
	{recipe: wrongIssue},
	{recipe: doubtfulTitle},
	{recipe: placeholder},
	{recipe: unpinnedBase},
	{recipe: snapshotMismatch, catalogue: foreignImage},
	{recipe: noteFacets, catalogue: facetSpelling},
	{catalogue: duplicateTitle},
	{catalogue: noProjectRow},
	{catalogue: unusedProjectRow},
	{catalogue: unusedOverride},
}

// A Linter is shown each recipe while the index is built, and then the whole.
// The zero value is ready for use.
type Linter struct {
	mu    sync.Mutex
	facts map[*scan.Recipe]*facts
	log   finding.Log
}

// facts are what the rules for the catalogue need of a recipe's files.
type facts struct {
	title  finding.Place
	image  located // that its snapshot names
	facets [len(facetKeys)]located
}

// A located is a value with its place.
type located struct {
	text string
	at   finding.Place
}

// A subject is a recipe that is being linted.
type subject struct {
	*scan.Recipe
	*facts
	log   finding.Log
	texts map[string][]byte
}

// Visit applies the rules for one recipe. It is safe for concurrent use.
func (l *Linter) Visit(r *scan.Recipe) {
	s := subject{Recipe: r, facts: &facts{title: r.TitleAt}, texts: map[string][]byte{}}
	for _, rule := range rules {
		if rule.recipe != nil {
			rule.recipe(&s)
		}
	}
	s.log.Abridge()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.facts == nil {
		l.facts = map[*scan.Recipe]*facts{}
	}
	l.facts[r] = s.facts
	l.log.Merge(s.log)
}

// text returns one of the recipe's files, which is read only once, and whether that could be done.
func (s *subject) text(name string) ([]byte, bool) {
	text, tried := s.texts[name]
	if !tried && s.Listing.Has(name) {
		if data, err := s.Listing.ReadFile(name, limit.Source); s.log.OK(err) {
			// Even that of an empty file is not nil.
			text = document.Text(data)
			if !s.log.OK(document.CheckNUL(s.Listing.Join(name), text)) {
				text = nil
			}
		}
		s.texts[name] = text
	}
	return text, text != nil
}

// A catalogue is a tree that is being linted.
type catalogue struct {
	*settings.Workspace
	// recipes has those that the user has not chosen first. What several recipes
	// share is reported at the later ones, so the chosen ones get it.
	recipes []*scan.Recipe
	chosen  func(slug string) bool
	overlay build.Overlay
	facts   map[*scan.Recipe]*facts
	log     *finding.Log

	suggester finding.Suggester
}

// Finish applies the rules for the catalogue, and returns all that was found.
func (l *Linter) Finish(w *settings.Workspace, built *build.Result, chosen func(slug string) bool) finding.Log {
	c := catalogue{Workspace: w, chosen: chosen, overlay: built.Overlay, facts: l.facts, log: &l.log}
	for _, want := range []bool{false, true} {
		for _, r := range built.Tree.Recipes {
			if chosen(r.Slug) == want {
				c.recipes = append(c.recipes, r)
			}
		}
	}
	for _, rule := range rules {
		c.suggester = finding.Suggester{}
		if rule.catalogue != nil {
			rule.catalogue(&c)
		}
	}
	return l.log
}
