package document

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// This file converts between documents and Go's own values.

// Marshal returns a Go value as a whole file: indented, with a final newline.
// Bytes that are not UTF-8 become U+FFFD.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// Decode stores v in the Go value that into points at, and ignores unknown keys.
func (v *Value) Decode(into any) error {
	return json.Unmarshal(v.Append(nil, OneLine), into)
}
