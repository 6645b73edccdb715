// Package markdown takes a recipe's title from its README, renders the rest as HTML, and writes text as Markdown.
//
// goldmark decides what is a heading.
package markdown

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Title is the text of a README's first H1, and its place.
type Title struct {
	Text  string
	Place finding.Place

	// Doubt, if not nil, warns that the README shows another heading to be the one meant.
	// SectionWarning warns that this one may be only a section's.
	Doubt, SectionWarning *finding.Finding
}

// ReadTitle returns the title of the README in r, which users know as path. For one
// without a title, the error is a finding that is only a warning.
func ReadTitle(path string, r io.Reader) (Title, error) {
	const usualLine = 256
	buffered := bufio.NewReaderSize(r, usualLine)
	start, _ := buffered.Peek(usualLine) // the rest is read below, with any error
	if title := plainTitle(start); title != "" {
		return Title{Text: title, Place: finding.Place{Path: path, Line: 1, Column: 1}}, nil
	}
	data, err := io.ReadAll(io.LimitReader(buffered, int64(document.MaxReadme)+1))
	if err != nil {
		return Title{}, err
	}
	return findTitle(path, data)
}

// plainTitle is only for speed. It returns the title of a first line that needs no parser, or "":
// "# " and then text with no markup that could be dropped, and no closing "#".
func plainTitle(start []byte) string {
	line, _, ends := bytes.Cut(start, []byte("\n"))
	source, isH1 := strings.CutPrefix(string(bytes.TrimSpace(line)), "# ")
	isPlain := ends && isH1 && line[0] == '#' && !strings.ContainsAny(source, "<![\r\x00") &&
		!strings.HasSuffix(source, "#") && utf8.ValidString(source)
	if title := clean(source); isPlain && !Invisible(title) {
		return title
	}
	return ""
}
