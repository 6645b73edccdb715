package address

import (
	"bytes"
	"iter"
)

// This file finds web URLs in prose.

// URLAtStart returns the web URL that a text starts with, without the punctuation that follows it, or "".
func URLAtStart(text []byte) string {
	if !bytes.HasPrefix(text, []byte("https://")) && !bytes.HasPrefix(text, []byte("http://")) {
		return ""
	}
	if end := bytes.IndexAny(text, " \t\r\n\"'`<>()[]"); end >= 0 {
		text = text[:end]
	}
	return string(bytes.TrimRight(text, ".,;:!?*_~"))
}

// URLsIn yields the web URLs in a text.
func URLsIn(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			start := bytes.Index(text, []byte("http"))
			if start < 0 {
				return
			}
			link := URLAtStart(text[start:])
			if link != "" && !yield(link) {
				return
			}
			text = text[start+max(len(link), 1):]
		}
	}
}
