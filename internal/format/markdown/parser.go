package markdown

import (
	"bytes"
	"slices"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// This file sets goldmark up, with a guard for each shape of input on which it
// would take seconds. BenchmarkRead has them all.

// blockParser has no inline parsers: a title is the heading's source.
var blockParser = sync.OnceValue(newBlockParser)

func newBlockParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, b := range blocks {
		if b.Value == parser.NewListParser() || b.Value == parser.NewBlockquoteParser() {
			blocks[i].Value = nestingGuard{b.Value.(parser.BlockParser)}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithParagraphTransformers(util.Prioritized(definitionGuard{}, 0)),
	)
}

// wholeParser also reads what is within a block, and GitHub's tables, bare links and struck text.
var wholeParser = sync.OnceValue(func() parser.Parser {
	inline := append(parser.DefaultInlineParsers(),
		util.Prioritized(extension.NewStrikethroughParser(), 500), util.Prioritized(bareLinkParser{}, 999))
	for i := range inline {
		inline[i].Value = markupGuard{inline[i].Value.(parser.InlineParser)}
	}
	p := newBlockParser()
	p.AddOptions(
		parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(util.Prioritized(tableGuard{extension.NewTableParagraphTransformer()}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
	return p
})

// parse returns the blocks of a text from start on, and the offset of the
// first that is nested too deep, or -1. Blocks after that one mean nothing.
func parse(p parser.Parser, reader text.Reader, start int, context parser.Context) (doc ast.Node, tooDeep int) {
	reader.Advance(start)
	doc = p.Parse(reader, parser.WithContext(context))
	if offset, ok := context.Get(tooDeepKey).(int); ok {
		return doc, offset
	}
	return doc, -1
}

const maxNesting = 64

var tooDeepKey = parser.NewContextKey()

// A nestingGuard opens lists or quotes up to maxNesting deep.
type nestingGuard struct{ parser.BlockParser }

func (g nestingGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, at := reader.Position()
	node, state := g.BlockParser.Open(parent, reader, pc)
	if node == nil || nesting(parent) < maxNesting {
		return node, state
	}
	if pc.Get(tooDeepKey) == nil {
		pc.Set(tooDeepKey, at.Start)
	}
	return nil, parser.NoChildren
}

func nesting(n ast.Node) (depth int) {
	for ; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindList || n.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	return depth
}

// A blankGuard hides all but two of a run of blank lines. They change no title,
// and goldmark would offer each to every open list.
type blankGuard struct{ text.Reader }

func (g blankGuard) AdvanceLine() {
	g.Reader.AdvanceLine()
	for g.beforeTwoMore() {
		g.Reader.AdvanceLine()
	}
}

// beforeTwoMore reports whether the current line is blank, and the next two are.
func (g blankGuard) beforeTwoMore() bool {
	_, at := g.Position()
	blank := 0
	for line := range bytes.Lines(g.Source()[min(at.Start, len(g.Source())):]) {
		if blank == 3 || !util.IsBlank(line) {
			break
		}
		blank++
	}
	return blank == 3
}

// A definitionGuard takes link definitions off the start of a paragraph, which
// matters because the rest may be an underlined heading. goldmark's time for
// that is quadratic in the paragraph's lines, so it gets a window at a time.
type definitionGuard struct{}

const definitionWindow = 1024

func (definitionGuard) Transform(p *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := p.Lines()
	for lines.Len() > definitionWindow {
		scratch, window := ast.NewDocument(), ast.NewParagraph()
		scratch.AppendChild(scratch, window)
		window.Lines().AppendAll(lines.Sliced(0, definitionWindow))
		parser.LinkReferenceParagraphTransformer.Transform(window, reader, pc)

		last := scratch.LastChild()
		if last == window {
			last = last.PreviousSibling()
		}
		if last == nil || last == scratch.FirstChild() {
			lines.SetSliced(definitionWindow-window.Lines().Len(), lines.Len())
			return
		}
		// The window's edge may have cut the last definition, so start again from it.
		start := last.Lines().At(0).Start
		next := slices.IndexFunc(lines.Sliced(0, lines.Len()), func(line text.Segment) bool {
			return line.Stop > start
		})
		lines.SetSliced(next, lines.Len())
	}
	parser.LinkReferenceParagraphTransformer.Transform(p, reader, pc)
}

// A markupGuard leaves as text the markup of a block after the first maxMarkup characters of it.
type markupGuard struct{ parser.InlineParser }

type markupCount struct {
	block ast.Node
	seen  int
}

var markupKey = parser.NewContextKey()

func (g markupGuard) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	count := pc.ComputeIfAbsent(markupKey, func() any { return new(markupCount) }).(*markupCount)
	if count.block != parent {
		*count = markupCount{block: parent}
	}
	count.seen++
	if count.seen > maxMarkup {
		return nil
	}
	return g.InlineParser.Parse(parent, block, pc)
}

func (g markupGuard) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	if closer, ok := g.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

// A tableGuard leaves as text the tables of a document after the first maxCells cells. goldmark fills
// each short row up with cells, so that a few lines could make millions.
type tableGuard struct{ parser.ParagraphTransformer }

const maxCells = 10_000

var cellsKey = parser.NewContextKey()

func (g tableGuard) Transform(p *ast.Paragraph, reader text.Reader, pc parser.Context) {
	mostBars := 0
	for i := range p.Lines().Len() {
		line := p.Lines().At(i)
		mostBars = max(mostBars, bytes.Count(line.Value(reader.Source()), []byte("|")))
	}
	cells := pc.ComputeIfAbsent(cellsKey, func() any { return new(int) }).(*int)
	*cells += mostBars * p.Lines().Len()
	if mostBars > 0 && *cells <= maxCells {
		g.ParagraphTransformer.Transform(p, reader, pc)
	}
}
