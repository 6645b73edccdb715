package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

var markdownH1 = document.LazyRegexp(`\n {0,3}(#[ \t]|[^\s=].*\n {0,3}===+[ \t]*(?:\n|$))`)

// An openH1 is an <h1> whose end has not been met.
type openH1 struct {
	open   bool
	offset int
	text   []byte
	alt    string // of its first image that has one
}

// html looks for an <h1> in a top-level HTML block.
func (s *search) html(block *ast.HTMLBlock) {
	lines := block.Lines()
	offset, end := lines.At(0).Start, lines.At(lines.Len()-1).Stop
	if block.HasClosure() {
		end = block.ClosureLine.Stop
	}
	// Only these two kinds run on until a blank line, over what was meant as Markdown.
	swallows := block.HTMLBlockType == ast.HTMLBlockType6 || block.HTMLBlockType == ast.HTMLBlockType7

	var within atom.Atom // the element, if any, whose text is not prose
	z := html.NewTokenizer(bytes.NewReader(s.text[offset:end]))
	for s.title == "" {
		kind := z.Next()
		raw := s.text[offset : offset+len(z.Raw())]
		s.end = offset
		token := z.Token()
		switch {
		case kind == html.ErrorToken:
			// An <h1> with text ends with its block.
			if Invisible(string(s.h1.text)) {
				s.h1.text = nil
			} else {
				s.closeH1()
			}
			return
		case kind == html.TextToken && s.h1.open:
			if within == 0 || within == atom.Code || within == atom.Pre {
				s.h1.text = append(s.h1.text, token.Data...)
			}
		case kind == html.TextToken && swallows && within == 0 && !s.swallowed.isSet():
			if m := markdownH1().FindSubmatchIndex(raw); m != nil {
				const cause = "this heading is swallowed by the HTML block above it, so a later one is the title"
				s.swallowed = mark{offset + m[2], cause, "put a blank line before it"}
			}
		case token.DataAtom == atom.Br && s.h1.open:
			s.h1.text = append(s.h1.text, ' ')
		case token.DataAtom == atom.Img && s.h1.open && Invisible(s.h1.alt):
			s.h1.alt = attribute(token, "alt")
		case slices.Contains(headings, token.DataAtom): // as in a browser, any heading's tag ends an open one
			s.closeH1()
			if s.title == "" && kind != html.EndTagToken {
				s.openHeading(token.DataAtom, offset)
			}
		case kind == html.StartTagToken && within == 0 && slices.Contains(notProse, token.DataAtom):
			within = token.DataAtom
		case kind == html.EndTagToken && token.DataAtom == within:
			within = 0
		}
		offset += len(raw)
	}
}

var (
	headings = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	notProse = []atom.Atom{atom.Pre, atom.Code, atom.Script, atom.Style, atom.Svg, atom.Textarea}
)

func (s *search) openHeading(level atom.Atom, offset int) {
	if level == atom.H1 {
		s.h1 = openH1{open: true, offset: offset}
	} else {
		s.passHeading(offset)
	}
}

func (s *search) closeH1() {
	if h1 := s.h1; h1.open {
		title := string(h1.text)
		if Invisible(title) {
			title = h1.alt
		}
		s.h1 = openH1{}
		s.take(clean(strings.Join(strings.Fields(title), " ")), h1.offset)
	}
}

// continueH1 takes the block after a blank line in an <h1> that has no text yet.
// It reports whether that has dealt with the block.
func (s *search) continueH1(block ast.Node) bool {
	switch block.Kind() {
	case ast.KindHTMLBlock:
		return false
	case ast.KindParagraph:
		source, _, _ := strings.Cut(s.source(block), "</h1>")
		s.takeSource(source, s.h1.offset)
		s.h1.open = s.title == ""
		return true
	}
	s.closeH1()
	return s.title != ""
}

func attribute(tag html.Token, name string) string {
	for _, a := range tag.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
