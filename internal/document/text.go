package document

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's content as UTF-8 without a byte order mark.
// What is not valid text stays invalid, for the reader to point at.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither side can fail

	// The UTF-16 decoder hides damage behind U+FFFD, which authors may also mean.
	const replacement = "\uFFFD"
	has := func(b []byte, s string) bool { return bytes.Contains(b, []byte(s)) }
	if has(text, replacement) && !has(data, replacement) && !has(data, "\xFD\xFF") && !has(data, "\xFF\xFD") {
		return bytes.ReplaceAll(text, []byte(replacement), []byte{0xFF})
	}
	return text
}

// Messages for a file that is in no encoding that [Text] reads.
const (
	NotUTF8 = "these bytes are not valid text; save the file as UTF-8"
	HasNUL  = "the file holds NUL bytes, as UTF-32 does, or UTF-16 without a byte order mark; save it as UTF-8"
)
