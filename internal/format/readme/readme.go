// Package readme takes a recipe's title from its README.
//
// goldmark decides what is a heading. It is given a growing prefix of the file,
// since nearly every README has its title in the first line, and CommonMark
// settles blocks line by line: a heading in a prefix is one in the whole.
package readme

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/limit"
)

// Name is the usual spelling of a README's name.
const Name = "README.md"

// A Title is the text of a README's first H1, and its place.
type Title struct {
	Text  string
	Place finding.Place

	// Doubt, if not nil, warns that the README shows another heading to be the one meant.
	// SectionWarning warns that this one may be only a section's.
	Doubt, SectionWarning *finding.Finding
}

// Read returns the title of the README in r, which users know as path. For one
// without a title, the error is a finding that is only a warning.
func Read(path string, r io.Reader) (Title, error) {
	const most = int(limit.Readme) + 1 // the title's line end may lie just past it
	var data []byte
	for size := 256; ; size = min(size*16, most) {
		have := len(data)
		data = append(data, make([]byte, size-have)...)
		n, err := io.ReadFull(r, data[have:])
		whole := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !whole {
			return Title{}, err
		}
		data = data[:have+n]
		text := document.WithLF(document.Text(data))

		if end := bytes.IndexByte(text, '\n'); have == 0 && end >= 0 {
			if title := plainTitle(text[:end]); title != "" {
				return Title{Text: title, Place: finding.Place{Path: path, Line: 1, Column: 1}}, nil
			} else if s := scan(text[:end+1], prefix); s.title != "" {
				return s.result(path)
			}
		}
		extent := prefix
		if whole {
			extent = all
		} else if size == most {
			extent = allThatIsRead
		}
		// A fault counts only at the end: the line may be cut, and a long rule in truth.
		if s := scan(text, extent); whole || s.title != "" || size == most && s.fault.message != "" {
			return s.result(path)
		}
		if size == most {
			return Title{}, finding.At(path).Errorf(finding.TooLarge,
				"no title ends within the limit of %v; move a `# Title` line to the top", limit.Readme)
		}
	}
}

// plainTitle returns the title of a first line that needs no parser, or "": "# " and
// then text with no markup that could be dropped, and no closing "#".
func plainTitle(line []byte) string {
	source, ok := bytes.CutPrefix(bytes.TrimRight(line, " \t"), []byte("# "))
	if !ok || bytes.ContainsAny(source, "<![\x00") || bytes.HasSuffix(bytes.TrimSpace(source), []byte("#")) || !utf8.Valid(source) {
		return ""
	}
	if title := clean(string(source)); !Invisible(title) {
		return title
	}
	return ""
}

// result words what a scan has found.
func (s *search) result(path string) (Title, error) {
	at := func(offset int) finding.Place { return document.TextFile(path, s.text).AtOffset(offset) }
	warn := func(m mark) *finding.Finding {
		if m.message == "" {
			return nil
		}
		return new(at(m.offset).Warnf(finding.DoubtfulTitle, "%s", m.message))
	}
	switch {
	case s.fault.message != "":
		return Title{}, at(s.fault.offset).Errorf(s.faultCode, "%s", s.fault.message)
	case s.title != "" && (!utf8.ValidString(s.title) || strings.ContainsRune(s.title, 0)):
		return Title{}, at(s.offset).Errorf(finding.InvalidText, "the title holds bytes that are not valid text; save the file as UTF-8")
	case s.title != "":
		return Title{Text: s.title, Place: at(s.offset), Doubt: warn(cmp.Or(s.swallowed, s.lateMatter)), SectionWarning: warn(s.earlier)}, nil
	}
	if err := document.CheckNUL(path, s.text); err != nil {
		return Title{}, err
	}
	if s.swallowed.message != "" {
		return Title{}, at(s.swallowed.offset).Warnf(finding.NoTitle,
			"this heading is swallowed by the HTML block above it, so the slug is the title; put a blank line before it")
	}
	return Title{}, finding.At(path).Warnf(finding.NoTitle, "no level 1 heading with visible text, so the slug is the title; add a `# Title` line")
}
