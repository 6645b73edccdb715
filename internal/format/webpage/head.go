// Package webpage reads what a recipe's HTML declares. It reads tokens and builds no
// tree, since a tree of badly nested tags can be a thousand times the size of its page.
package webpage

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// space is what HTML takes for white space.
const space = " \t\n\f\r"

// IsWhole reports whether a page's source starts as a document does, and is not just parts for a build to put into one.
func IsWhole(page []byte) bool {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.TextToken && kind != html.CommentToken {
			return kind == html.DoctypeToken ||
				slices.Contains([]atom.Atom{atom.Html, atom.Head, atom.Meta, atom.Title}, tokens.Token().DataAtom)
		}
	}
	return false
}

// HeadHasMeta reports whether a browser would find <meta name content> in the page's head.
func HeadHasMeta(page []byte, name, content string) bool {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	templates := 0 // that are open; what they hold is not part of the page
	for {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return false
		}
		token := tokens.Token()
		opens := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		switch {
		case token.DataAtom == atom.Template && opens:
			templates++
		case token.DataAtom == atom.Template:
			templates = max(templates-1, 0)
		case opens && holdsRawText(token.DataAtom):
			tokens.Next() // its text, or its end tag
		case templates > 0:
			continue
		case opens && token.DataAtom == atom.Meta && attribute(token, "name") == name &&
			attribute(token, "content") == content:
			return true
		case startsBody(token):
			return false
		}
	}
}

func holdsRawText(tag atom.Atom) bool {
	return tag == atom.Title || tag == atom.Script || tag == atom.Style || tag == atom.Noscript || tag == atom.Noframes
}

// startsBody follows the insertion modes "in head" and "after head" of the HTML standard.
func startsBody(token html.Token) bool {
	switch token.Type {
	case html.TextToken:
		return strings.Trim(token.Data, space) != ""
	case html.EndTagToken:
		return token.DataAtom == atom.Body || token.DataAtom == atom.Html || token.DataAtom == atom.Br
	case html.StartTagToken, html.SelfClosingTagToken:
		return !slices.Contains([]atom.Atom{atom.Html, atom.Head, atom.Base, atom.Basefont, atom.Bgsound, atom.Link,
			atom.Meta}, token.DataAtom)
	}
	return false
}

// attribute returns the first value of that name, which is the one that counts.
func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
