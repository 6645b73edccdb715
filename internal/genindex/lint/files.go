package lint

import (
	"bytes"
	"path"
	"regexp"
	"sync"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
)

func missingFile(s *subject) {
	if s.Preview != nil || s.IsFormicarium() {
		return
	}
	need := func(name, cure string) {
		text, ok := s.text(name)
		if !s.Listing.Has(name) {
			s.log.Add(finding.At(s.Dir).Errorf(finding.MissingFile, "a layer %d recipe needs %s; %s", s.Layer.Number, name, cure))
		} else if ok && len(bytes.TrimSpace(text)) == 0 {
			s.log.Add(finding.At(s.Listing.Join(name)).Errorf(finding.MissingFile, "the file is empty; %s", cure))
		}
	}
	if s.Layer.Number >= 2 {
		need(layout.Dockerfile, "write one whose default command shows the bug")
	}
	if s.Layer.Number == 3 {
		need(layout.Trace, "put the URL of the recording in it")
	}
}

func deadURL(s *subject) {
	if s.Preview != nil || s.Pending {
		return
	}
	if !s.Listing.Has(layout.Page) {
		s.log.Add(finding.At(s.Dir).Warnf(finding.DeadURL, "no %s stands behind its page_url, …/%s/; add the page", layout.Page, s.Page.Dir()))
	}
	// Layer 2's snapshots are made at deploy time.
	if s.Layer.Number == 3 && !s.Listing.Has(layout.Snapshot) {
		s.log.Add(finding.At(s.Dir).Warnf(finding.DeadURL,
			`no %s stands behind its verdict_url; make one with "verdict run --replay --write-snapshots", and commit it`, layout.Snapshot))
	}
}

func metaTag(s *subject) {
	page, ok := s.text(layout.Page)
	if !ok || s.Preview != nil {
		return
	}
	if webpage.HeadHasMeta(page, contract.MetaName, contract.Version) {
		return
	}
	at := finding.At(s.Listing.Join(layout.Page))
	if name := bytes.Index(page, []byte(contract.MetaName)); name >= 0 {
		at = document.PlaceIn(at.Path, page, name)
	}
	s.log.Add(at.Errorf(finding.MetaTag, `the head has no <meta name=%q content=%q>; put it there`, contract.MetaName, contract.Version))
}

func unpinnedBase(s *subject) {
	text, _ := s.text(layout.Dockerfile)
	for _, base := range dockerfile.Parse(text).Bases {
		if !base.Pinned {
			s.log.Add(finding.Place{Path: s.Listing.Join(layout.Dockerfile), Line: base.Line, Column: 1}.Warnf(finding.UnpinnedBase,
				"%s changes over time, and the verdict with it; give it a version tag or a digest", finding.Quote(base.Image)))
		}
	}
}

// leftover matches what a template leaves. "${{ X }}" is GitHub's, and "{{.Id}}" is Go's.
var leftover = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^$])(\{\{[A-Z][A-Z0-9_]+\}\})|\b(TODO:)`) })

// findLeftover returns the first placeholder in text and its offset, or nil.
func findLeftover(text []byte) (found []byte, offset int) {
	if !mayHaveLeftover(text) {
		return nil, 0
	}
	m := leftover().FindSubmatchIndex(text)
	if m == nil {
		return nil, 0
	}
	offset = max(m[2], m[4])
	return text[offset:m[1]], offset
}

func mayHaveLeftover(text []byte) bool {
	return bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("TODO:"))
}

func placeholder(s *subject) {
	report := func(at finding.Place, found []byte) {
		s.log.Add(at.Warnf(finding.Placeholder, "%s is left from the template; fill it in", finding.Quote(string(found))))
	}
	if found, _ := findLeftover([]byte(s.Text("title"))); found != nil {
		report(s.At(s.Metadata, "title"), found)
	}
	for _, e := range s.Listing.Entries {
		name := e.Name()
		if name != s.Readme && name != layout.Page && name != layout.Dockerfile && (path.Ext(name) != ".sh" || e.IsDir() || name[0] == '.') {
			continue
		}
		text, _ := s.text(name)
		if !mayHaveLeftover(text) {
			continue
		}
		number := 0
		for line := range bytes.Lines(document.WithLF(text)) {
			number++
			if found, offset := findLeftover(line); found != nil {
				report(finding.Place{Path: s.Listing.Join(name), Line: number, Column: 1 + utf8.RuneCount(line[:offset])}, found)
			}
		}
	}
}
