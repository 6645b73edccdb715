package document

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseJSON reads data, the content of path, as strict JSON that is nested at
// most maxDepth levels. Its error is a [finding.Finding].
func ParseJSON(path string, data []byte, maxDepth int) (*File, error) {
	f := &File{Path: path, text: Text(data)}
	p := jsonParsers.Get().(*jsonParser)
	defer jsonParsers.Put(p)
	p.file, p.source, p.maxDepth, p.stack = f, string(f.text), maxDepth, p.stack[:0]
	p.dec.Reset(bytes.NewBuffer(f.text))

	var err error
	if f.Root, err = p.value(); err != nil {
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

func (p *jsonParser) value() (Value, error) {
	switch p.dec.PeekKind() {
	case '{':
		return p.container(Object, '}')
	case '[':
		return p.container(Array, ']')
	}
	raw, offset, err := p.scalar()
	if err != nil {
		return Value{}, err
	}
	switch raw[0] {
	case '"':
		return Value{Kind: String, Text: unquote(raw), offset: offset}, nil
	case 't', 'f':
		return Value{Kind: Bool, Text: raw, offset: offset}, nil
	case 'n':
		return Value{Kind: Null, offset: offset}, nil
	}
	n, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return Value{}, p.file.badNumber(offset)
	}
	return Value{Kind: Number, Text: formatNumber(n), offset: offset}, nil
}

func (p *jsonParser) container(kind Kind, end jsontext.Kind) (Value, error) {
	if _, err := p.dec.ReadToken(); err != nil {
		return Value{}, err
	}
	v := Value{Kind: kind, offset: int32(p.dec.InputOffset() - 1)}
	if p.dec.StackDepth() > p.maxDepth {
		return v, p.file.tooDeep(int(v.offset), p.maxDepth)
	}
	base := len(p.stack)
	for p.dec.PeekKind() != end {
		var key string
		var keyOffset int32
		if kind == Object {
			raw, offset, err := p.scalar()
			if err != nil {
				return v, err
			}
			key, keyOffset = unquote(raw), offset
		}
		item, err := p.value()
		if err != nil {
			return v, err
		}
		item.Key, item.keyOffset = key, keyOffset
		p.stack = append(p.stack, item)
	}
	v.Items, p.stack = slices.Clone(p.stack[base:]), p.stack[:base]
	_, err := p.dec.ReadToken()
	return v, err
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
