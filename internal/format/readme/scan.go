package readme

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// An extent says how much of a file a text is.
type extent int

const (
	prefix        extent = iota // more can be had
	allThatIsRead               // there is more, but it lies past the limit
	all
)

// A mark is something worth a finding. The zero value is none.
type mark struct {
	offset  int
	message string
}

// A search is what a look at a README, or a prefix of one, has found. Its offsets are into text.
type search struct {
	text        []byte
	extent      extent
	definitions parser.Context

	title       string
	offset, end int  // of the title's heading
	undecided   bool // a heading was met that only more text can settle
	h1          openH1
	searched    int // for conflict markers, up to here

	fault                          mark
	faultCode                      finding.Code
	swallowed, lateMatter, earlier mark
}

// scan looks for a title that no text after the prefix could change.
func scan(text []byte, extent extent) *search {
	s := &search{text: text, extent: extent}
	start, known := frontMatter(text, extent == all)
	if !known {
		return s
	}
	s.definitions = parser.NewContext()
	doc, tooDeep := parse(text, start, s.definitions)
	s.blocks(doc, tooDeep)
	if s.title != "" && start == 0 {
		s.checkLateMatter()
	}
	return s
}

// blocks goes through the top level of doc, up to the title or to the offset tooDeep.
func (s *search) blocks(doc ast.Node, tooDeep int) {
	for block := doc.FirstChild(); block != nil && !s.over(); block = block.NextSibling() {
		if tooDeep >= 0 && block.Pos() > tooDeep {
			break
		}
		if s.h1.open && s.continueH1(block) {
			continue
		}
		switch block := block.(type) {
		case *ast.Heading:
			s.heading(block)
		case *ast.FencedCodeBlock:
			s.passCode(block)
		case *ast.HTMLBlock:
			s.html(block)
			if block.HTMLBlockType == ast.HTMLBlockType1 && s.title == "" {
				s.passCode(block)
			}
		}
	}
	if s.extent == all && !s.over() {
		s.closeH1()
	}
	if s.title != "" {
		s.findConflict(s.end)
		return
	}
	if tooDeep >= 0 {
		s.fail(tooDeep, finding.TooDeep, fmt.Sprintf("lists and quotes are nested deeper than the limit of %d levels; flatten them, or put the title above", maxNesting))
	}
	s.findConflict(len(s.text))
}

func (s *search) over() bool { return s.title != "" || s.undecided }

func (s *search) fail(offset int, code finding.Code, message string) {
	if s.fault.message == "" {
		s.fault, s.faultCode = mark{offset, message}, code
	}
}

func (s *search) heading(h *ast.Heading) {
	lines := h.Lines()
	need := 1
	if underlined := lines.Len() > 0 && h.Pos() == lines.At(0).Start; underlined {
		need = lines.Len() + 1
	}
	switch {
	case !s.lineEnds(h.Pos(), need):
		s.undecided = true
	case h.Level > 1:
		s.passHeading(h.Pos())
	default:
		s.takeSource(s.source(h), h.Pos())
	}
}

// source returns a block's lines as one, and notes where they end.
func (s *search) source(block ast.Node) string {
	parts := make([]string, block.Lines().Len())
	for i := range parts {
		line := block.Lines().At(i)
		parts[i], s.end = string(bytes.TrimSpace(s.text[line.Start:line.Stop])), line.Stop
	}
	return strings.Join(parts, " ")
}

// takeSource makes Markdown the title, if a reader sees any text in it.
func (s *search) takeSource(source string, offset int) {
	title := clean(source)
	if strings.Contains(title, "![") || strings.Contains(title, "<") {
		if strings.Count(title, "[")+strings.Count(title, "]")+strings.Count(title, "<")+strings.Count(title, "`") > maxMarkup {
			s.fail(offset, finding.TooLarge, fmt.Sprintf("this heading has more than the limit of %d brackets and backticks; shorten it", maxMarkup))
			s.take(title, offset)
			return
		}
		filtered := applyFilter(title, s.definitions)
		s.undecided = filtered.refers && s.extent == prefix
		if s.undecided {
			return
		}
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
		s.title, s.offset = title, offset
	}
}

func (s *search) passHeading(offset int) {
	s.earlier = cmp.Or(s.earlier, mark{offset, "this heading comes first, but it is not of level 1 or has no text, so a later one is the title; start with a `# Title` line"})
}

// lineEnds reports whether n lines from offset on are known to their ends.
func (s *search) lineEnds(offset, n int) bool {
	if s.extent == all {
		return true
	}
	for range n {
		i := bytes.IndexByte(s.text[offset:], '\n')
		if i < 0 {
			return false
		}
		offset += i + 1
	}
	return true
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
			s.fail(s.searched, finding.MergeConflict, "this is a merge conflict marker, so there is no telling the title; finish the merge")
		}
		s.searched += len(line)
	}
}
