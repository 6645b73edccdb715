package document

import (
	"bytes"
	"errors"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// ParseJSON is [Shape.Parse] for a file that is [Small].
func ParseJSON(path string, data []byte) (*File, error) { return Small.Parse(path, data) }

const jsonSpace = " \t\r\n"

var errTrailing = errors.New("more text follows the end of the document")

// Parse reads data, the content of path, as strict JSON. Its error is a [finding.Finding].
func (s Shape) Parse(path string, data []byte) (f *File, err error) {
	f = TextFile(path, data)
	p := idleParsers.Get().(*jsonParser)
	defer p.release()
	p.Reset(bytes.NewBuffer(f.text))
	*p = jsonParser{Decoder: p.Decoder, file: f, most: s, items: p.items}
	f.Root, err = p.value()
	if rest := bytes.TrimLeft(f.text[p.offset():], jsonSpace); err == nil && len(rest) > 0 {
		err = &jsontext.SyntacticError{ByteOffset: int64(len(f.text) - len(rest)), Err: errTrailing}
	}
	if err != nil {
		return nil, f.explainJSON(err)
	}
	return f, nil
}

type jsonParser struct {
	*jsontext.Decoder
	file   *File
	most   Shape
	values int     // so far
	items  []Value // of all the lists and objects that are still open
}

// idleParsers keep their buffers, which are several times the size of the usual file.
var idleParsers = sync.Pool{New: func() any { return &jsonParser{Decoder: new(jsontext.Decoder)} }}

// release keeps only a parser that has read a small file, since it still holds that.
func (p *jsonParser) release() {
	const small = 64 << 10
	if len(p.file.text) <= small {
		p.items = p.items[:0]
		idleParsers.Put(p)
	}
}

func (p *jsonParser) offset() int32 { return int32(p.InputOffset()) }

func (p *jsonParser) value() (Value, error) {
	p.values++
	if p.values > p.most.Values {
		return Value{}, p.tooMany(p.most.Values, "values")
	} else if len(p.items) >= p.most.Items {
		return Value{}, p.tooMany(p.most.Items, "items in a list")
	}
	switch p.PeekKind() {
	case '{':
		return p.container(Object, '}')
	case '[':
		return p.container(Array, ']')
	}
	return p.scalar()
}

func (p *jsonParser) tooMany(limit int, what string) error {
	return p.file.AtOffset(int(p.offset())).Errorf(finding.TooLarge, "here it passes the limit of %d %s", limit, what).
		WithCure("make it smaller")
}

func (p *jsonParser) container(kind Kind, end jsontext.Kind) (Value, error) {
	_, err := p.ReadToken()
	v := Value{Kind: kind, offset: p.offset() - 1}
	if p.StackDepth() > p.most.Depth {
		return v, p.file.tooDeep(int(v.offset), p.most.Depth)
	}
	first := len(p.items)
	for err == nil && p.PeekKind() != end {
		var key, item Value
		if kind == Object {
			key, err = p.scalar()
		}
		if err == nil {
			item, err = p.value()
		}
		item.Key = key.Text
		item.keyOffset = key.offset
		p.items = append(p.items, item)
	}
	v.Items = append(v.Items, p.items[first:]...) // so that a large tree holds no spare room
	p.items = p.items[:first]
	if err == nil {
		_, err = p.ReadToken()
	}
	return v, err
}

func (p *jsonParser) scalar() (Value, error) {
	raw, err := p.ReadValue()
	if err != nil {
		return Value{}, err
	}
	offset := p.offset() - int32(len(raw))
	switch raw.Kind() {
	case '"':
		return Value{Kind: String, Text: unquote(raw), offset: offset}, nil
	case 't', 'f':
		return Value{Kind: Bool, Text: string(raw), offset: offset}, nil
	case 'n':
		return Value{Kind: Null, offset: offset}, nil
	}
	n, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		return Value{}, p.file.badNumber(offset)
	}
	return Value{Kind: Number, Text: formatNumber(n), offset: offset}, nil
}

func unquote(raw []byte) string {
	if !bytes.Contains(raw, []byte(`\`)) {
		return string(raw[1 : len(raw)-1])
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw) // the decoder has checked it
	return string(text)
}
