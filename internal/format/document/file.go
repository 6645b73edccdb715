package document

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/limit"
)

// The deepest nesting that is read.
const (
	MaxDepth      = 64
	MaxIndexDepth = MaxDepth + 3 // an index embeds documents three levels down
)

// MaxValues is the most values that one document, or one element of a [List], may have.
const MaxValues = 600_000 // more than 1 MiB can hold

// A File is a parsed document. It is not safe for concurrent use.
type File struct {
	Path string
	Root Value

	text  []byte
	marks []finding.Place // where each markStep bytes of text start, as far as known
}

// markStep bounds the bytes scanned for one position, so that a file with very
// many findings does not take quadratic time.
const markStep = 128

// TextFile returns a file of any format, for its text and its places.
func TextFile(path string, data []byte) *File { return &File{Path: path, text: Text(data)} }

// AtOffset returns the place of a byte in the file's text.
func (f *File) AtOffset(offset int) finding.Place { return f.place(offset) }

// Text returns the file's content as UTF-8.
func (f *File) Text() []byte { return f.text }

// At returns the place where v starts.
func (f *File) At(v *Value) finding.Place { return f.place(int(v.offset)) }

// AtKey returns the place of the key of the member v.
func (f *File) AtKey(v *Value) finding.Place { return f.place(int(v.keyOffset)) }

// A Located is the text of a value, and its place. The zero value is one that is absent.
type Located struct {
	Text string
	At   finding.Place
}

// Lookup returns the value that a path of keys leads to, if it is of the given kind.
// A file that is nil has none. The result does not keep the file in memory.
func (f *File) Lookup(kind Kind, path ...string) Located {
	if f == nil {
		return Located{}
	}
	if v := f.Root.Find(path...); v.Is(kind) {
		return Located{strings.Clone(v.Text), f.At(v)}
	}
	return Located{}
}

func (f *File) place(offset int) finding.Place {
	if f.marks == nil {
		f.marks = []finding.Place{{Path: f.Path, Line: 1, Column: 1}}
	}
	mark := offset / markStep
	for n := len(f.marks); n <= mark; n++ {
		f.marks = append(f.marks, advance(f.marks[n-1], f.text, (n-1)*markStep, n*markStep))
	}
	return advance(f.marks[mark], f.text, mark*markStep, offset)
}

// PlaceIn returns the place of a byte offset in text, the content of path.
func PlaceIn(path string, text []byte, offset int) finding.Place {
	return advance(finding.Place{Path: path, Line: 1, Column: 1}, text, 0, offset)
}

// advance moves p, the place of text[from], to that of text[to].
func advance(p finding.Place, text []byte, from, to int) finding.Place {
	for i := from; i < to; i++ {
		c := text[i]
		switch {
		case c == '\n', c == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")):
			p.Line, p.Column = p.Line+1, 1
		case utf8.RuneStart(c):
			p.Column++
		}
	}
	return p
}

// checkText returns a finding if the file is not text at all, which explains a
// syntax error better than the error itself.
func (f *File) checkText() error {
	if err := CheckNUL(f.Path, f.text); err != nil {
		return err
	}
	for i := 0; i < len(f.text); {
		r, size := utf8.DecodeRune(f.text[i:])
		if r == utf8.RuneError && size == 1 {
			return f.place(i).Errorf(finding.InvalidText, "these bytes are not valid text; save the file as UTF-8")
		}
		i += size
	}
	return nil
}

func (f *File) tooDeep(offset, limit int) error {
	return f.place(offset).Errorf(finding.TooDeep, "nested deeper than the limit of %d levels; flatten it", limit)
}

func (f *File) tooMany(offset, most int) error {
	return f.place(offset).Errorf(finding.TooLarge, "here it passes the limit of %d values; make it smaller", most)
}

func (f *File) tooLong(offset int) error {
	return f.place(offset).Errorf(finding.TooLarge, "this value is larger than the limit of %v; make it smaller", limit.Entry)
}
