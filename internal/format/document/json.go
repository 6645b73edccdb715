package document

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/limit"
)

// ParseJSON reads data, the content of path, as strict JSON that is nested at
// most maxDepth levels. Its error is a [finding.Finding].
func ParseJSON(path string, data []byte, maxDepth int) (*File, error) {
	f := &File{Path: path, text: Text(data)}
	if err := f.parseJSON(jsonOptions{source: string(f.text), maxDepth: maxDepth}); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) parseJSON(opts jsonOptions) (err error) {
	var end int
	f.Root, end, err = f.readValue(f.text, opts)
	if err != nil {
		return f.explainJSON(err)
	}
	if rest := bytes.TrimLeft(f.text[end:], jsonSpace); len(rest) > 0 {
		return f.explainJSON(&jsontext.SyntacticError{ByteOffset: int64(len(f.text) - len(rest)), Err: errTrailing})
	}
	return nil
}

// readValue reads the value that text, a part of f, starts with, and says where it ends.
func (f *File) readValue(text []byte, opts jsonOptions) (v Value, end int, err error) {
	p := jsonParsers.Get().(*jsonParser)
	p.jsonOptions, p.file, p.values = opts, f, 0
	p.dec.Reset(bytes.NewBuffer(text))
	v, err = p.value()
	end = int(p.dec.InputOffset())
	if err == nil && cap(p.stack) < 1024 && len(text) < 1<<20 { // or it would keep much memory alive
		jsonParsers.Put(p)
	}
	return v, end, err
}

const jsonSpace = " \t\r\n"

var errTrailing = errors.New("more text follows the end of the document; remove it")

// Parsers are reused because a catalogue is very many small files.
var jsonParsers = sync.Pool{New: func() any { return new(jsonParser) }}

type jsonOptions struct {
	source   string // the text, if strings without escapes are to be slices of it
	base     int32  // the text's offset in its file
	maxDepth int
	list     *List // takes the elements of its array, if not nil
}

type jsonParser struct {
	jsonOptions
	dec    jsontext.Decoder
	file   *File
	values int
	stack  []Value // the items read so far of each open container
}

func (p *jsonParser) offset() int32 { return p.base + int32(p.dec.InputOffset()) }

func (p *jsonParser) value() (Value, error) {
	p.values++
	if p.values > MaxValues {
		return Value{}, p.file.tooMany(int(p.offset()), MaxValues)
	}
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
	v := Value{Kind: kind, offset: p.offset() - 1}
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
		read := p.value
		if p.list != nil && key == p.list.key && p.dec.StackDepth() == 1 && p.dec.PeekKind() == '[' {
			read = p.skipElements
		}
		item, err := read()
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
	offset = p.offset() - int32(len(value))
	if limit.Size(len(value)) > limit.Entry {
		return "", 0, p.file.tooLong(int(offset))
	} else if p.source == "" {
		return string(value), offset, nil
	}
	return p.source[offset-p.base:][:len(value)], offset, nil
}

func unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	s, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
	return string(s)
}
