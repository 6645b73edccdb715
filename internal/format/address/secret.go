package address

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Public returns a URL without its credentials, query and fragment, which may be secret.
func Public(link string) string {
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		link = link[:end]
	}
	if scheme, rest, ok := strings.Cut(link, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		link = scheme + "://" + rest[strings.LastIndexByte(host, '@')+1:]
	}
	return fmt.Sprintf("%.500s", link)
}

var urlInText = document.LazyRegexp(`https?://[^\s"'<>()]+`)

// HideSecrets applies [Public] to each URL in text.
func HideSecrets(text string) string { return urlInText().ReplaceAllStringFunc(text, Public) }

// FirstURL returns the first web URL in a sentence, or "".
func FirstURL(text string) string { return strings.TrimRight(urlInText().FindString(text), ".,;:") }
