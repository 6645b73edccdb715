package readme

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var hashLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n {0,3}(#)[ \t]`) })

// html looks for an <h1> with text in a top-level HTML block.
func (s *search) html(block *ast.HTMLBlock) {
	lines := block.Lines()
	offset, end := lines.At(0).Start, lines.At(lines.Len()-1).Stop
	if block.HasClosure() {
		end = block.ClosureLine.Stop
	}
	// Only these two kinds run on until a blank line, over what was meant as Markdown.
	swallows := block.HTMLBlockType == ast.HTMLBlockType6 || block.HTMLBlockType == ast.HTMLBlockType7

	var text strings.Builder
	inH1 := false
	finish := func() {
		if inH1 {
			s.title, inH1 = clean(strings.Join(strings.Fields(text.String()), " ")), false
			text.Reset()
		}
	}
	z := html.NewTokenizer(bytes.NewReader(s.text[offset:end]))
	for s.title == "" {
		kind := z.Next()
		raw := s.text[offset : offset+len(z.Raw())]
		switch token := z.Token(); {
		case kind == html.ErrorToken:
			// An <h1> that is never closed ends with its block, once that has surely ended.
			if s.whole || block.NextSibling() != nil {
				finish()
			}
			return
		case kind == html.TextToken && inH1:
			text.WriteString(token.Data)
		case kind == html.TextToken && swallows && s.swallowed < 0:
			if m := hashLine().FindSubmatchIndex(raw); m != nil {
				s.swallowed = offset + m[2]
			}
		case token.DataAtom == atom.Br && inH1:
			text.WriteByte(' ')
		case isHeading(token.DataAtom): // as in a browser, any heading's tag ends an open one
			finish()
			if s.title == "" && token.DataAtom == atom.H1 && kind != html.EndTagToken {
				inH1, s.offset = true, offset
			}
		}
		offset += len(raw)
	}
}

func isHeading(a atom.Atom) bool {
	return a == atom.H1 || a == atom.H2 || a == atom.H3 || a == atom.H4 || a == atom.H5 || a == atom.H6
}
