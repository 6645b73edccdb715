package markdown

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/vivarium-tools/genindex/internal/format/address"
)

// An editor changes a parsed README into what may stand in a page.
type editor struct {
	Section
	source     []byte
	hasNoLinks bool // only their text stays

	isPastTitle bool
	ids         map[string]int // how many headings have each
	linked      int            // the bytes of the links so far
}

// isEdited reports whether a node is of a kind that [editor.edit] changes.
func isEdited(node ast.Node) bool {
	switch node.(type) {
	case *ast.Heading, *ast.HTMLBlock, *ast.RawHTML, *ast.AutoLink, *ast.Link, *ast.Image:
		return true
	}
	return false
}

func (e *editor) edit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		e.editHeading(node)
	case *ast.HTMLBlock:
		e.editHTMLBlock(node)
	case *ast.RawHTML:
		if tag := node.Segments.Value(e.source); isComment(tag) {
			replace(node, plainText(nil))
		} else {
			replace(node, plainText(tag))
		}
	case *ast.AutoLink:
		isFollowed := node.AutoLinkType == ast.AutoLinkEmail || address.IsWeb(string(node.URL(e.source)))
		if e.hasNoLinks || !isFollowed || isInLink(node) {
			replace(node, plainText(node.Label(e.source)))
		}
	case *ast.Link:
		e.editLink(node)
	case *ast.Image:
		e.editImage(node)
	}
}

func (e *editor) editHeading(heading *ast.Heading) {
	if heading.Level == 1 && !e.isPastTitle && heading.Parent().Kind() == ast.KindDocument {
		e.isPastTitle = true
		heading.Parent().RemoveChild(heading.Parent(), heading)
		return
	}
	heading.Level = min(max(heading.Level+1, 3), 6)
	anchor := anchorOf(e.textOf(heading))
	id := e.ID + "/" + anchor
	if n := e.ids[anchor]; n > 0 {
		id += "-" + strconv.Itoa(n)
	}
	e.ids[anchor]++
	heading.SetAttributeString("id", []byte(id))
}

// textOf returns what a reader sees of a node.
func (e *editor) textOf(node ast.Node) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(e.source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(e.textOf(child))
	}
	return all.String()
}

// anchorOf returns the name that GitHub gives to a heading, which is what a README's own links use.
func anchorOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}

// editHTMLBlock shows it as code, unless it is a comment or the title.
func (e *editor) editHTMLBlock(block *ast.HTMLBlock) {
	code := ast.NewCodeBlock()
	code.SetLines(block.Lines())
	if block.HasClosure() {
		code.Lines().Append(block.ClosureLine)
	}
	whole := bytes.TrimSpace(code.Lines().Value(e.source))
	isTitle := !e.isPastTitle && isOnly(whole, "<h1", "</h1>")
	e.isPastTitle = e.isPastTitle || isTitle
	if isTitle || isComment(whole) {
		block.Parent().RemoveChild(block.Parent(), block)
	} else {
		replace(block, code)
	}
}

func isComment(html []byte) bool { return isOnly(html, "<!--", "-->") }

// isOnly reports whether some HTML is one thing with the given start and end, and nothing follows that.
func isOnly(html []byte, start, end string) bool {
	_, after, hasEnd := bytes.Cut(html, []byte(end))
	return bytes.HasPrefix(html, []byte(start)) && hasEnd && len(after) == 0
}

func (e *editor) editLink(link *ast.Link) {
	target, _ := e.resolve(link.Destination, link.Title)
	link.Destination = []byte(target)
	if target == "" {
		unwrap(link)
	}
}

// editImage turns one that is on another site into a link, so that the page loads nothing from there.
func (e *editor) editImage(image *ast.Image) {
	target, isOwn := e.resolve(image.Destination, image.Title)
	if isOwn {
		image.Destination = []byte(target)
		image.SetAttributeString("loading", []byte("lazy"))
		return
	}
	if !image.HasChildren() {
		image.AppendChild(image, plainText([]byte("image")))
	}
	if target != "" && !isInLink(image) {
		link := ast.NewLink()
		link.Destination = []byte(target)
		replace(image, link)
		link.AppendChild(link, image)
	}
	unwrap(image)
}

// resolve returns where a link leads, or "" unless that is the web, a mailbox, or something near the README.
func (e *editor) resolve(written, title []byte) (target string, isOwn bool) {
	e.linked += len(written) + len(title)
	target = string(util.URLEscape(written, true))
	u, err := url.Parse(target)
	switch {
	case err != nil || e.hasNoLinks:
		return "", false
	case u.Scheme == "mailto" || u.Scheme == "http" || u.Scheme == "https":
		return target, false
	case u.Scheme != "":
		return "", false
	case u.Host == "" && u.Path == "":
		return "#" + strings.TrimSuffix(e.ID+"/"+u.EscapedFragment(), "/"), false
	}
	return e.Resolve(u)
}

func isInLink(node ast.Node) bool {
	for above := node.Parent(); above != nil; above = above.Parent() {
		if above.Kind() == ast.KindLink {
			return true
		}
	}
	return false
}

// plainText returns a node that shows text as it is.
func plainText(text []byte) ast.Node {
	node := ast.NewString(text)
	node.SetRaw(true)
	return node
}

func replace(node, with ast.Node) { node.Parent().ReplaceChild(node.Parent(), node, with) }

// unwrap puts a node's children in its place.
func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}
