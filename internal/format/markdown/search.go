package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A mark is something worth a finding. The zero value is none.
type mark struct {
	offset      int
	cause, cure string
}

func (m mark) isSet() bool { return m.cause != "" }

func (m mark) failure() finding.Failure { return finding.Failure{Cause: m.cause, Cure: m.cure} }

// A search is what a look at a README has found. Its offsets are into text.
type search struct {
	text        []byte
	definitions parser.Context

	title       string
	offset, end int // of the title's heading
	h1          openH1
	searched    int // for conflict markers, up to here

	fault                          mark
	faultCode                      finding.Code
	swallowed, lateMatter, earlier mark
}

// findTitle takes the title from a README, of which data has one byte past the limit at most.
func findTitle(path string, data []byte) (Title, error) {
	s := &search{text: document.WithLF(document.Text(data)), definitions: parser.NewContext()}
	isCut := len(data) > int(document.MaxReadme)
	start, isOpen := frontMatter(s.text)
	if !isCut || !isOpen { // what follows the start of front matter may or may not be a heading
		s.blocks(parse(blockParser(), blankGuard{text.NewReader(s.text)}, start, s.definitions))
	}
	if isCut && !s.fault.isSet() && (s.title == "" || s.end == len(s.text)) {
		return Title{}, finding.At(path).Errorf(finding.TooLarge,
			"no title ends within the limit of %v", document.MaxReadme).
			WithCure("move a `# Title` line to the top")
	}
	if s.title != "" && start == 0 {
		s.checkLateMatter()
	}
	return s.result(path)
}

// result words what a scan has found.
func (s *search) result(path string) (Title, error) {
	at := func(offset int) finding.Place { return document.TextFile(path, s.text).AtOffset(offset) }
	warn := func(m mark) *finding.Finding {
		if !m.isSet() {
			return nil
		}
		return new(at(m.offset).WarningOf(finding.DoubtfulTitle, m.failure()))
	}
	switch {
	case s.fault.isSet():
		return Title{}, at(s.fault.offset).ErrorOf(s.faultCode, s.fault.failure())
	case s.title != "" && (!utf8.ValidString(s.title) || strings.ContainsRune(s.title, 0)):
		return Title{}, at(s.offset).Errorf(finding.InvalidText, "the title holds bytes that are not valid text").
			WithCure("save the file as UTF-8")
	case s.title != "":
		return Title{Text: s.title, Place: at(s.offset), Doubt: warn(cmp.Or(s.swallowed, s.lateMatter)),
			SectionWarning: warn(s.earlier)}, nil
	}
	if err := document.CheckNUL(path, s.text); err != nil {
		return Title{}, err
	}
	if s.swallowed.isSet() {
		return Title{}, at(s.swallowed.offset).Warnf(finding.NoTitle,
			"this heading is swallowed by the HTML block above it, so the slug is the title").
			WithCure("put a blank line before it")
	}
	return Title{}, finding.At(path).Warnf(finding.NoTitle,
		"no level 1 heading with visible text, so the slug is the title").
		WithCure("add a `# Title` line")
}

// blocks goes through the top level of doc, up to the title or to the offset tooDeep.
func (s *search) blocks(doc ast.Node, tooDeep int) {
	for block := doc.FirstChild(); block != nil && s.title == ""; block = block.NextSibling() {
		if tooDeep >= 0 && block.Pos() > tooDeep {
			break
		}
		if s.h1.open && s.continueH1(block) {
			continue
		}
		switch block := block.(type) {
		case *ast.Heading:
			if block.Level == 1 {
				s.takeSource(s.source(block), block.Pos())
			} else {
				s.passHeading(block.Pos())
			}
		case *ast.FencedCodeBlock:
			s.passCode(block)
		case *ast.HTMLBlock:
			s.html(block)
			if block.HTMLBlockType == ast.HTMLBlockType1 && s.title == "" {
				s.passCode(block)
			}
		}
	}
	if s.title == "" {
		s.end = len(s.text)
		s.closeH1()
	}
	if s.title != "" {
		s.findConflict(s.end)
		return
	}
	if tooDeep >= 0 {
		cause := fmt.Sprintf("lists and quotes are nested deeper than the limit of %d levels", maxNesting)
		s.fail(finding.TooDeep, mark{tooDeep, cause, "flatten them, or put the title above"})
	}
	s.findConflict(len(s.text))
}

// fail notes an error, unless there is one already.
func (s *search) fail(code finding.Code, fault mark) {
	if !s.fault.isSet() {
		s.fault = fault
		s.faultCode = code
	}
}

// source returns a block's lines as one, and notes where they end.
func (s *search) source(block ast.Node) string {
	parts := make([]string, block.Lines().Len())
	for i := range parts {
		line := block.Lines().At(i)
		whole, _, _ := bytes.Cut(s.text[line.Start:], []byte("\n"))
		parts[i] = string(bytes.TrimSpace(s.text[line.Start:line.Stop]))
		s.end = line.Start + len(whole)
	}
	return strings.Join(parts, " ")
}

// takeSource makes Markdown the title, if a reader sees any text in it.
func (s *search) takeSource(source string, offset int) {
	title := clean(source)
	if strings.Contains(title, "![") || strings.Contains(title, "<") {
		if strings.Count(title, "[")+strings.Count(title, "]")+strings.Count(title, "<")+
			strings.Count(title, "`") > maxMarkup {
			cause := fmt.Sprintf("this heading has more than the limit of %d brackets and backticks", maxMarkup)
			s.fail(finding.TooLarge, mark{offset, cause, "shorten it"})
			s.take(title, offset)
			return
		}
		filtered := applyFilter(title, s.definitions)
		if wasClean := title == strings.TrimSpace(source); wasClean {
			title = clean(filtered.text()) // a logo may stand before the word
		} else {
			title = strings.TrimSpace(filtered.text())
		}
	}
	s.take(title, offset)
}

func (s *search) take(title string, offset int) {
	if Invisible(title) {
		s.passHeading(offset)
	} else {
		s.title = title
		s.offset = offset
	}
}

func (s *search) passHeading(offset int) {
	s.earlier = cmp.Or(s.earlier, mark{
		offset: offset,
		cause:  "this heading comes first, but it is not of level 1 or has no text, so a later one is the title",
		cure:   "start with a `# Title` line",
	})
}

// passCode skips a block in which conflict markers are ordinary text.
func (s *search) passCode(block ast.Node) {
	if lines := block.Lines(); lines.Len() > 0 {
		s.findConflict(lines.At(0).Start)
		s.searched = lines.At(lines.Len() - 1).Stop
	}
}

// findConflict looks for the markers that Git leaves, up to an offset.
func (s *search) findConflict(end int) {
	for line := range bytes.Lines(s.text[min(s.searched, end):end]) {
		if bytes.HasPrefix(line, []byte("<<<<<<< ")) {
			const cause = "this is a merge conflict marker, so there is no telling the title"
			s.fail(finding.MergeConflict, mark{s.searched, cause, "finish the merge"})
		}
		s.searched += len(line)
	}
}
