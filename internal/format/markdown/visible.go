package markdown

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// spacing is how people set badges apart from a title.
var spacing = []string{" ", "\t", "\u00A0", "&nbsp;", "&ensp;", "&emsp;", "<br>", "<br/>", "<br />"}

// trimSpacing trims one end of s, with [strings.CutPrefix] or [strings.CutSuffix].
func trimSpacing(s string, cut func(s, affix string) (string, bool)) string {
	for {
		before := s
		for _, affix := range spacing {
			s, _ = cut(s, affix)
		}
		if len(s) == len(before) {
			return s
		}
	}
}

// Invisible reports whether a reader would see nothing of a title.
func Invisible(title string) bool {
	if title != "" && title[0] > '<' && title[0] < unicode.MaxASCII {
		return false
	}
	const brailleBlank = '\u2800'
	return !strings.ContainsFunc(html.UnescapeString(trimSpacing(title, strings.CutPrefix)), func(r rune) bool {
		// A NUL shows as U+FFFD, and is a sign of the wrong encoding.
		return r == 0 || r != brailleBlank &&
			!unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Variation_Selector,
				unicode.Other_Default_Ignorable_Code_Point)
	})
}

// clean trims a heading, and drops a leading "Reproduction" with its separator.
func clean(heading string) string {
	const word = "reproduction"
	heading = strings.TrimSpace(heading)
	if len(heading) < len(word) || !strings.EqualFold(heading[:len(word)], word) {
		return heading
	}
	rest := strings.TrimLeftFunc(heading[len(word):], unicode.IsSpace)
	spaceBefore := len(rest) < len(heading)-len(word)
	for _, dash := range []string{"—", "–", "--", "-"} {
		after, ok := strings.CutPrefix(rest, dash)
		title := strings.TrimSpace(after)
		// Hyphens need a space on both sides: they also start options and join words.
		if ok && (dash[0] != '-' || spaceBefore && len(title) < len(after)) {
			return title
		}
	}
	return heading
}
