package document

import (
	"bytes"
	"unicode/utf8"

	"github.com/vivarium-tools/genindex/internal/finding"
)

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

// Text returns the file's content as UTF-8.
func (f *File) Text() []byte { return f.text }

// At returns the place where v starts.
func (f *File) At(v *Value) finding.Place { return f.AtOffset(int(v.offset)) }

// AtKey returns the place of the key of the member v.
func (f *File) AtKey(v *Value) finding.Place { return f.AtOffset(int(v.keyOffset)) }

// A Located is the text of a value, and its place. The zero value is one that is absent.
type Located struct {
	Text string
	At   finding.Place
}

// Lookup returns the value that a path of keys leads to, if it is of the given kind.
// A file that is nil has none.
func (f *File) Lookup(kind Kind, path ...string) Located {
	if f == nil {
		return Located{}
	}
	if v := f.Root.Find(path...); v.Is(kind) {
		return Located{v.Text, f.At(v)}
	}
	return Located{}
}

// AtOffset returns the place of a byte in the file's text.
func (f *File) AtOffset(offset int) finding.Place {
	if f.marks == nil {
		f.marks = []finding.Place{{Path: f.Path, Line: 1, Column: 1}}
	}
	mark := offset / markStep
	for n := len(f.marks); n <= mark; n++ {
		f.marks = append(f.marks, advance(f.marks[n-1], f.text, (n-1)*markStep, n*markStep))
	}
	return advance(f.marks[mark], f.text, mark*markStep, offset)
}

// advance moves p, the place of text[from], to that of text[to].
func advance(p finding.Place, text []byte, from, to int) finding.Place {
	for i := from; i < to; i++ {
		c := text[i]
		switch {
		case c == '\n', c == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")):
			p.Line++
			p.Column = 1
		case utf8.RuneStart(c):
			p.Column++
		}
	}
	return p
}
