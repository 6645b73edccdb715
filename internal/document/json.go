package document

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/tree"
)

// ReadJSON reads the file at path in a tree, as [ParseJSON] does.
func ReadJSON(fsys fs.FS, path string, limit tree.Limit) (*File, error) {
	data, err := tree.ReadFile(fsys, path, limit)
	if err != nil {
		return nil, err
	}
	return ParseJSON(path, data, MaxDepth)
}

// ParseJSON reads data, the content of path, as strict JSON that is nested at
// most maxDepth levels. Its error is a [finding.Finding].
func ParseJSON(path string, data []byte, maxDepth int) (*File, error) {
	f := &File{Path: path, text: Text(data)}
	p := jsonParsers.Get().(*jsonParser)
	defer jsonParsers.Put(p)
	p.file, p.source, p.maxDepth, p.stack = f, string(f.text), maxDepth, p.stack[:0]
	p.dec.Reset(bytes.NewBuffer(f.text))

	if err := p.value(&f.Root); err != nil {
		return nil, f.explainJSON(err)
	}
	if rest := strings.TrimLeft(p.source[p.dec.InputOffset():], jsonSpace); rest != "" {
		return nil, f.explainJSON(&jsontext.SyntacticError{ByteOffset: int64(len(p.source) - len(rest)), Err: errTrailing})
	}
	return f, nil
}

const jsonSpace = " \t\r\n"

var errTrailing = errors.New("more text follows the end of the document; remove it")

// Parsers are reused because a catalogue is very many small files.
var jsonParsers = sync.Pool{New: func() any { return new(jsonParser) }}

type jsonParser struct {
	dec      jsontext.Decoder
	file     *File
	source   string // the file's text; strings without escapes are slices of it
	maxDepth int
	stack    []Value // the items read so far of each open container
}

func (p *jsonParser) value(v *Value) error {
	switch p.dec.PeekKind() {
	case '{':
		v.Kind = Object
		return p.container(v, '}')
	case '[':
		v.Kind = Array
		return p.container(v, ']')
	}
	raw, offset, err := p.scalar()
	if err != nil {
		return err
	}
	v.offset = offset
	switch raw[0] {
	case '"':
		v.Kind, v.Text = String, unquote(raw)
	case 't', 'f':
		v.Kind, v.Text = Bool, raw
	case 'n':
		v.Kind = Null
	default:
		n, err := strconv.ParseFloat(raw, 64)
		if err != nil {
			return p.file.badNumber(v)
		}
		v.Kind, v.Text = Number, formatNumber(n)
	}
	return nil
}

func (p *jsonParser) container(v *Value, end jsontext.Kind) error {
	if _, err := p.dec.ReadToken(); err != nil {
		return err
	}
	v.offset = int32(p.dec.InputOffset() - 1)
	if p.dec.StackDepth() > p.maxDepth {
		return p.file.tooDeep(int(v.offset), p.maxDepth)
	}
	base := len(p.stack)
	for p.dec.PeekKind() != end {
		var item Value
		if v.Kind == Object {
			raw, offset, err := p.scalar()
			if err != nil {
				return err
			}
			item.Key, item.keyOffset = unquote(raw), offset
		}
		if err := p.value(&item); err != nil {
			return err
		}
		p.stack = append(p.stack, item)
	}
	v.Items, p.stack = slices.Clone(p.stack[base:]), p.stack[:base]
	_, err := p.dec.ReadToken()
	return err
}

// scalar reads one literal, and returns it as the file spells it.
func (p *jsonParser) scalar() (raw string, offset int32, err error) {
	value, err := p.dec.ReadValue()
	if err != nil {
		return "", 0, err
	}
	end := int(p.dec.InputOffset())
	return p.source[end-len(value) : end], int32(end - len(value)), nil
}

func unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	s, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
	return string(s)
}
