package markdown

import (
	"fmt"
	"html"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Section says how a README becomes a part of a page that has others too.
type Section struct {
	// ID starts the id of each heading.
	ID string
	// Resolve returns where a relative reference leads, and whether that is a file of the page's own site.
	Resolve func(*url.URL) (target string, isOwn bool)
}

// maxLinked bounds the bytes of all links' addresses, since one definition may be used any number of times.
const maxLinked = 1 << 20

var htmlRenderer = sync.OnceValue(func() renderer.Renderer {
	// A page's security policy allows no style attribute.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(goldhtml.NewRenderer(), 1000), util.Prioritized(tables, 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
	))
})

// Render returns a README as HTML, without its title and front matter. Its own HTML is shown as text,
// its headings start at level 3, and it loads nothing from another site. The error says why it cannot be shown.
func (s Section) Render(readme []byte) (string, error) {
	if !document.IsText(readme) {
		return "", finding.Failure{Cause: "it has bytes that are not valid text", Cure: "save it as UTF-8"}
	}
	start, _ := frontMatter(readme)
	doc, tooDeep := parse(wholeParser(), text.NewReader(readme), start, parser.NewContext())
	if tooDeep >= 0 {
		cause := fmt.Sprintf("its lists and quotes are nested deeper than the limit of %d levels", maxNesting)
		return "", finding.Failure{Cause: cause, Cure: "flatten them"}
	}
	e := editor{Section: s, source: readme, ids: map[string]int{}}
	for _, node := range nodesOf(doc) {
		e.edit(node)
		if e.linked > maxLinked {
			cause := fmt.Sprintf("its links are longer than the limit of %v in all", document.Limit(maxLinked))
			return "", finding.Failure{Cause: cause, Cure: "shorten them"}
		}
	}
	return toHTML(readme, doc), nil
}

// RenderTitle returns a heading's source as HTML that may stand in a link.
func RenderTitle(title string) string {
	if !strings.ContainsAny(title, "\\`*_~[<&") {
		return html.EscapeString(title)
	}
	source := []byte("# " + title + " #")
	doc, _ := parse(wholeParser(), text.NewReader(source), 0, parser.NewContext())
	e := editor{source: source, hasNoLinks: true}
	heading := doc.FirstChild()
	for _, node := range nodesOf(heading) {
		e.edit(node)
	}
	unwrap(heading)
	return toHTML(source, doc)
}

func toHTML(source []byte, doc ast.Node) string {
	var b strings.Builder
	b.Grow(2 * len(source))
	_ = htmlRenderer().Render(&b, source, doc) // a builder takes anything
	return b.String()
}

// nodesOf returns those below a node that an editor may change, each before those in it.
func nodesOf(top ast.Node) (nodes []ast.Node) {
	_ = ast.Walk(top, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && isEdited(node) && node != top {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}
