package document

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/limit"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

// MaxListValues is the most values that all the elements of a [List] may have.
const MaxListValues = 10_000_000

// A List is a JSON file that is mostly one array, as an index is. Its Root has
// that array empty. The elements are parsed on demand, so that the memory
// needed stays near the size of the file.
type List struct {
	*File
	Values int // in all the elements

	key      string
	elements []span
}

type span struct{ start, end int32 }

// ParseList is [ParseJSON] for a file whose array is under key at the top level.
func ParseList(path string, data []byte, key string) (*List, error) {
	l := &List{File: &File{Path: path, text: Text(data)}, key: key}
	if err := l.parseJSON(jsonOptions{maxDepth: MaxIndexDepth, list: l}); err != nil {
		return nil, err
	}
	return l, nil
}

// Len returns the number of elements.
func (l *List) Len() int { return len(l.elements) }

// Element parses an element. Unlike the rest of a file, it is safe for concurrent use.
func (l *List) Element(i int) Value {
	s := l.elements[i]
	text := l.text[s.start:s.end]
	v, _, _ := l.readValue(text, jsonOptions{source: string(text), base: s.start, maxDepth: MaxIndexDepth}) // skipElements has checked it
	return v
}

// Chunks yields all the elements, a few megabytes at a time, with the index of
// the first of each chunk. They are parsed on all cores.
func (l *List) Chunks() iter.Seq2[int, []Value] {
	const mostElements, mostBytes = 1024, 1 << 20
	return func(yield func(int, []Value) bool) {
		for first, end := 0, 0; first < l.Len(); first = end {
			for end < min(l.Len(), first+mostElements) && l.elements[end].start-l.elements[first].start < mostBytes {
				end++
			}
			chunk := make([]Value, end-first)
			parallel.For(len(chunk), func(i int) { chunk[i] = l.Element(first + i) })
			if !yield(first, chunk) {
				return
			}
		}
	}
}

// skipElements reads the list's array for its faults, and notes where the elements are.
func (p *jsonParser) skipElements() (Value, error) {
	_, err := p.dec.ReadToken()
	array := Value{Kind: Array, offset: p.offset() - 1}
	for err == nil && p.dec.PeekKind() != ']' {
		rest := p.file.text[p.offset():]
		start := int32(len(p.file.text) - len(bytes.TrimLeft(rest, jsonSpace+",")))
		p.values++
		if p.values > MaxValues {
			return array, p.file.tooMany(int(start), MaxValues)
		}
		if err = p.skipElement(); err == nil && limit.Size(p.offset()-start) > limit.Entry {
			err = p.file.tooLong(int(start))
		}
		p.list.elements = append(p.list.elements, span{start, p.offset()})
	}
	if err == nil {
		_, err = p.dec.ReadToken()
	}
	return array, err
}

func (p *jsonParser) skipElement() error {
	for top, before := p.dec.StackDepth(), p.list.Values; ; {
		within, count := p.dec.StackIndex(p.dec.StackDepth())
		kind := p.dec.PeekKind()
		if isKey := within == '{' && count%2 == 0; !isKey && kind != ']' {
			p.list.Values++
		}
		var err error
		if kind == '0' {
			err = p.skipNumber()
		} else {
			_, err = p.dec.ReadToken()
		}
		at := int(p.offset())
		switch {
		case err != nil:
			return err
		case p.dec.StackDepth() > p.maxDepth:
			return p.file.tooDeep(at-1, p.maxDepth)
		case p.list.Values-before > MaxValues:
			return p.file.tooMany(at, MaxValues)
		case p.list.Values > MaxListValues:
			return p.file.tooMany(at, MaxListValues)
		case p.dec.StackDepth() == top:
			return nil
		}
	}
}

func (p *jsonParser) skipNumber() error {
	raw, offset, err := p.scalar()
	if _, rangeErr := strconv.ParseFloat(raw, 64); err == nil && rangeErr != nil {
		return p.file.badNumber(offset)
	}
	return err
}
