package document

import (
	"math"

	"github.com/go-json-experiment/json/jsontext"
)

// Encode returns v as a whole file: indented, with a final newline.
func (v Value) Encode() []byte {
	const usualPunctuation = 16 // with the indent
	size := 0
	v.Walk(func(v *Value) { size += len(v.Key) + len(v.Text) + usualPunctuation })
	return append(v.Append(make([]byte, 0, size), 0), '\n')
}

// OneLine is the depth for JSON that only a program will read. Indenting deep values can multiply their size.
const OneLine = math.MinInt

// Append appends v as JSON, indented as if it stood depth levels into a file.
func (v *Value) Append(b []byte, depth int) []byte {
	switch v.Kind {
	case Null:
		return append(b, "null"...)
	case String, Date:
		return appendQuoted(b, v.Text)
	case Array:
		return append(v.appendItems(append(b, '['), depth), ']')
	case Object:
		return append(v.appendItems(append(b, '{'), depth), '}')
	default:
		return append(b, v.Text...)
	}
}

func (v *Value) appendItems(b []byte, depth int) []byte {
	if len(v.Items) == 0 {
		return b
	}
	for i := range v.Items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendLine(b, depth+1)
		if v.Kind == Object {
			b = append(appendQuoted(b, v.Items[i].Key), ": "...)
		}
		b = v.Items[i].Append(b, depth+1)
	}
	return appendLine(b, depth)
}

// appendLine starts a new line, indented by depth levels.
func appendLine(b []byte, depth int) []byte {
	if depth < 0 {
		return b
	}
	b = append(b, '\n')
	for range depth {
		b = append(b, "  "...)
	}
	return b
}

func appendQuoted(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // fails only on invalid UTF-8, which no reader lets in
	return b
}
