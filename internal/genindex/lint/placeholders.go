package lint

import (
	"bytes"
	"path"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// leftover matches what a template leaves: a mark, or a name that "genindex new" fills in. Other names are a build's.
var leftover = document.LazyRegexp(`(?:^|[^$])(\{\{(?:SLUG|PROJECT|ISSUE|ISSUE_URL|TITLE|BASE_IMAGE)\}\})|\b(TODO:)`)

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

func placeholder(r *subject) {
	r.log.Add(catalogue.Stubs(r.dir)...)
	title := r.metadata("title")
	if found, _ := findLeftover([]byte(title.Text)); found != nil {
		r.log.Add(leftoverAt(title.At, found))
	}
	for _, e := range r.dir.Entries {
		name := e.Name()
		isScript := path.Ext(name) == ".sh" && name[0] != '.' && !e.IsDir()
		if isScript || name == r.Files.Readme || name == r.pageName() || name == layout.Dockerfile {
			if f := r.text(name); f != nil {
				r.log.Add(Placeholders(f.Path, f.Text())...)
			}
		}
	}
}

// Placeholders returns a warning for each line of a file that has something left from a template, other than a stub.
func Placeholders(path string, text []byte) (findings []finding.Finding) {
	if !mayHaveLeftover(text) {
		return nil
	}
	at := finding.At(path)
	for line := range bytes.Lines(document.WithLF(text)) {
		at.Line++
		isStub := catalogue.IsScript(path) && catalogue.HasStub(line)
		if found, offset := findLeftover(line); found != nil && !isStub {
			at.Column = 1 + utf8.RuneCount(line[:offset])
			findings = append(findings, leftoverAt(at, found))
		}
	}
	return findings
}

func leftoverAt(at finding.Place, found []byte) finding.Finding {
	return at.Warnf(finding.Placeholder, "%s is left from the template", finding.Quote(string(found))).
		WithCure("fill it in")
}
