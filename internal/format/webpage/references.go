package webpage

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Reference is a script, module, style sheet, image or frame that a page has the browser load.
type Reference struct {
	Written  string
	URL      *url.URL
	At       finding.Place
	IsModule bool
}

// The limits of what is checked of one file.
const (
	MaxReferences = 10_000
	longestURL    = 2000 // a longer one holds its own data, and names no file
)

// References returns those of the page that is served at base. It stops after more than [MaxReferences].
func References(page *document.File, base *url.URL) []Reference {
	var found []Reference
	tokens := html.NewTokenizer(bytes.NewReader(page.Text()))
	hasBase, templates := false, 0
	next := 0 // the offset of the next token
	for {
		kind, offset := tokens.Next(), next
		next += len(tokens.Raw())
		if kind == html.ErrorToken || len(found) > MaxReferences {
			return found
		}
		if len(tokens.Raw()) < len("<template>") { // no tag that matters is shorter, and most others are
			continue
		}
		token := tokens.Token()
		switch {
		case token.DataAtom == atom.Template && kind == html.EndTagToken:
			templates = max(templates-1, 0)
		case token.DataAtom == atom.Template:
			templates++
		case templates > 0:
			continue // what a template holds is not part of the page
		case token.DataAtom == atom.Base && !hasBase: // only the first counts
			if u := resolve(base, attribute(token, "href")); u != nil {
				base = u
				hasBase = true
			}
		default:
			var named []Reference
			for _, written := range loadedBy(token) {
				named = append(named, Reference{Written: written, At: page.AtOffset(offset), IsModule: isModule(token)})
			}
			if token.DataAtom == atom.Script && isModule(token) && attribute(token, "src") == "" {
				tokens.Next() // its text, or its end tag
				named = importsIn(page, next, next+len(tokens.Raw()))
				next += len(tokens.Raw())
			}
			found = append(found, Resolve(named, base)...)
		}
	}
}

// Resolve returns those of the references that are URLs, as a file at base has them.
func Resolve(references []Reference, base *url.URL) (resolved []Reference) {
	for _, ref := range references {
		if ref.URL = resolve(base, ref.Written); ref.URL != nil {
			resolved = append(resolved, ref)
		}
	}
	return resolved
}

func isModule(tag html.Token) bool {
	return strings.EqualFold(strings.Trim(attribute(tag, "type"), space), "module") ||
		strings.EqualFold(attribute(tag, "rel"), "modulepreload")
}

// loadedBy returns the URLs that a tag has the browser load. Some may be empty.
func loadedBy(tag html.Token) []string {
	switch tag.DataAtom {
	case atom.Script, atom.Iframe, atom.Frame:
		return []string{attribute(tag, "src")}
	case atom.Img:
		return append(sourceSet(attribute(tag, "srcset")), attribute(tag, "src"))
	case atom.Source:
		return sourceSet(attribute(tag, "srcset"))
	case atom.Link:
		relations := strings.Fields(strings.ToLower(attribute(tag, "rel")))
		if slices.Contains(relations, "stylesheet") || slices.Contains(relations, "modulepreload") {
			return []string{attribute(tag, "href")}
		}
	}
	return nil
}

// sourceSet returns the URLs of "a.png 1x, b.png 2x". A URL may hold commas, but cannot end in one.
func sourceSet(set string) (urls []string) {
	for len(urls) <= MaxReferences {
		set = strings.TrimLeft(set, space+",")
		end := strings.IndexAny(set, space)
		if set == "" {
			break
		} else if end < 0 {
			end = len(set)
		}
		link := set[:end]
		urls = append(urls, strings.TrimRight(link, ","))
		set = set[end:]
		if !strings.HasSuffix(link, ",") {
			_, set, _ = strings.Cut(set, ",")
		}
	}
	return urls
}

// asBrowsersDo mends what a browser takes and [url.Parse] does not.
var asBrowsersDo = strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/")

// resolve returns nil for a reference that is empty, too long or no URL.
func resolve(base *url.URL, written string) *url.URL {
	written = asBrowsersDo.Replace(strings.Trim(written, space))
	if written == "" || len(written) > longestURL {
		return nil
	}
	u, err := base.Parse(written)
	if err != nil {
		u, _ = base.Parse(strings.ReplaceAll(written, "%", "%25")) // one that starts no escape stands for itself
	}
	return u
}
