package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// A bareLinkParser makes a link of a web URL that stands in the text. goldmark's own is
// called at every space, which doubles the time for a paragraph; this one only at a colon.
type bareLinkParser struct{}

func (bareLinkParser) Trigger() []byte { return []byte{':'} }

func (bareLinkParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	rest, at := block.PeekLine()
	before, ok := parent.LastChild().(*ast.Text) // it ends with the scheme
	if !ok || before.Segment.Stop != at.Start || !bytes.HasPrefix(rest, []byte("://")) {
		return nil
	}
	scheme := bytes.LastIndex(before.Value(block.Source()), []byte("http"))
	if scheme < 0 {
		return nil
	}
	start := before.Segment.Start + scheme
	link := address.URLAtStart(block.Source()[start:at.Stop])
	if start+len(link) <= at.Start {
		return nil
	}
	before.Segment = before.Segment.WithStop(start)
	block.Advance(start + len(link) - at.Start)
	return ast.NewAutoLink(ast.AutoLinkURL, ast.NewTextSegment(text.NewSegment(start, start+len(link))))
}
