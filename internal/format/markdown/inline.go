package markdown

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file drops from a heading's source what a reader does not see as its
// text: images, comments, and the links and tags that hold nothing else.

// maxMarkup bounds the brackets and backticks of a heading or another block, since goldmark may
// read the rest of it for each.
const maxMarkup = 1000

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(endRecorder{parser.NewLinkParser()}, 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(endRecorder{parser.NewRawHTMLParser()}, 4),
		),
	)
})

// An endRecorder tells the filter where each node ends, which goldmark does not record.
type endRecorder struct{ parser.InlineParser }

func (w endRecorder) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	_, before := block.Position()
	node := w.InlineParser.Parse(parent, block, pc)
	s := pc.(*filter)
	rest, _ := block.PeekLine()
	end := len(s.source) - len(rest)
	switch node.(type) {
	case *ast.Image:
		s.image(node.Pos(), end,
			html.UnescapeString(string(util.UnescapePunctuations([]byte(s.source[node.Pos()+len("!["):before.Start])))))
	case *ast.Link:
		if s.holdsOnlyDropped(node.Pos()+len("["), before.Start) {
			s.drop(node.Pos(), end)
		}
	case *ast.RawHTML:
		s.tag(before.Start, end)
	}
	return node
}

// A filter is goldmark's context for one heading.
type filter struct {
	parser.Context
	definitions parser.Context // of the whole README

	source  string
	dropped []bool // for each byte of source
	open    []openTag
	alt     string // of the first image that has one
}

type openTag struct {
	name       atom.Atom
	start, end int
	anchor     bool // an <a> with attributes, which shows nothing by itself
}

func applyFilter(source string, definitions parser.Context) *filter {
	s := &filter{
		Context: parser.NewContext(), definitions: definitions, source: source, dropped: make([]bool, len(source)),
	}
	inlineParser().Parse(text.NewReader([]byte(source)), parser.WithContext(s))
	return s
}

func (s *filter) Reference(label string) (parser.Reference, bool) {
	return s.definitions.Reference(label)
}

func (s *filter) image(start, end int, alt string) {
	s.drop(start, end)
	if Invisible(s.alt) {
		s.alt = alt
	}
}

func (s *filter) tag(start, end int) {
	z := html.NewTokenizer(strings.NewReader(s.source[start:end]))
	z.Next()
	t := z.Token()
	switch {
	case strings.HasPrefix(s.source[start:], "<!--"):
		s.drop(start, end)
	case (t.DataAtom == atom.Img || t.DataAtom == atom.Source) && len(t.Attr) > 0: // a bare <img> is being talked about
		s.image(start, end, attribute(t, "alt"))
	case t.Type == html.SelfClosingTagToken && t.DataAtom == atom.A && len(t.Attr) > 0:
		s.drop(start, end)
	case t.Type == html.StartTagToken && t.DataAtom != 0:
		s.open = append(s.open, openTag{t.DataAtom, start, end, t.DataAtom == atom.A && len(t.Attr) > 0})
	case t.Type == html.EndTagToken:
		for i, o := range slices.Backward(s.open) {
			if o.name != t.DataAtom {
				continue
			}
			if o.name == atom.Svg || s.holdsOnlyDropped(o.end, start) || o.anchor && Invisible(s.source[o.end:start]) {
				s.drop(o.start, end)
			}
			s.open = s.open[:i]
			return
		}
	}
}

// drop drops a stretch of the source, with any emphasis around it.
func (s *filter) drop(start, end int) {
	for start > 0 && end < len(s.source) && s.source[start-1] == s.source[end] &&
		strings.IndexByte("*_", s.source[end]) >= 0 {
		start--
		end++
	}
	for i := start; i < end; i++ {
		s.dropped[i] = true
	}
}

func (s *filter) holdsOnlyDropped(start, end int) bool {
	return slices.Contains(s.dropped[start:end], true) && Invisible(s.kept(start, end))
}

// kept returns what is left of a stretch of the source. The spacing on both
// sides of something dropped becomes one space.
func (s *filter) kept(start, end int) string {
	var b strings.Builder
	spaced := false
	for i := start; i < end; {
		if s.dropped[i] {
			i++
			continue
		}
		n := slices.Index(s.dropped[i:end], true)
		if n < 0 {
			n = end - i
		}
		piece := s.source[i : i+n]
		left := trimSpacing(piece, strings.CutPrefix)
		core := trimSpacing(left, strings.CutSuffix)
		spaced = spaced || len(left) < len(piece)
		if core != "" {
			if spaced && b.Len() > 0 {
				b.WriteByte(' ')
			}
			b.WriteString(core)
			spaced = len(core) < len(left)
		}
		i += n
	}
	return b.String()
}

// text returns the heading without what was dropped, or else the alt text of an image.
func (s *filter) text() string {
	if !slices.Contains(s.dropped, true) {
		return s.source
	}
	if kept := s.kept(0, len(s.source)); !Invisible(kept) {
		return kept
	}
	return s.alt
}
