package document

import (
	"bytes"
	"io"
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// Text returns a file's content as UTF-8 without a byte order mark.
// Bytes that are not UTF-8 stay as they are, for the reader to point at.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither side can fail
	return text
}

// TextReader is [Text] for a caller that needs no copy of a large file.
func TextReader(data []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
}

// SavedLike is the way back from [Text]: it returns text in the encoding of a file, with any byte order mark.
func SavedLike(original, text []byte) []byte {
	var saved encoding.Encoding
	switch {
	case bytes.HasPrefix(original, []byte("\xFF\xFE")):
		saved = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\xFE\xFF")):
		saved = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\uFEFF")):
		return append([]byte("\uFEFF"), text...)
	default:
		return text
	}
	data, _ := saved.NewEncoder().Bytes(text) // UTF-16 can hold any text
	return data
}

// CheckNUL returns a finding at path if text starts as a wide encoding does that
// [Text] cannot know: with NUL bytes.
func CheckNUL(path string, text []byte) error {
	if bytes.IndexByte(text[:min(len(text), 4)], 0) < 0 {
		return nil
	}
	return finding.At(path).Errorf(finding.InvalidText,
		"the file holds NUL bytes, as UTF-32 does, or UTF-16 without a byte order mark").
		WithCure("save it as UTF-8")
}

// WithLF rewrites the line ends CRLF and CR.
func WithLF(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// EndingLinesLike returns added, whose lines end with LF, with CRLF if a file's text has that.
func EndingLinesLike(text, added []byte) []byte {
	if !bytes.Contains(text, []byte("\r\n")) {
		return added
	}
	return bytes.ReplaceAll(added, []byte("\n"), []byte("\r\n"))
}

// IsText reports whether what [Text] has returned is text, and not the content of a binary file.
func IsText(text []byte) bool { return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 }

// LazyRegexp compiles an expression at its first use, since most runs need few and all would slow the start.
func LazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
