package document

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// explainJSON turns a decoder's error into a finding that names the cure.
func (f *File) explainJSON(err error) error {
	if _, ok := errors.AsType[finding.Finding](err); ok {
		return err
	}
	if err := f.checkText(); err != nil {
		return err
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok { // io.EOF: the decoder's only other error on a buffer
		return finding.At(f.Path).Errorf(finding.InvalidJSON, "the file is empty; write a JSON object in it, or remove it")
	}
	offset := min(int(syntax.ByteOffset), len(f.text))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return f.place(offset).Errorf(finding.DuplicateKey, "duplicate key %s; keep one of the two", finding.Quote(syntax.JSONPointer.LastToken()))
	}
	message := commonSlip(f.text[offset:])
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		message = "the file ends too early; close every string, array and object"
	case message == "":
		message = "not valid JSON: " + syntax.Err.Error()
		if strings.Contains(message, "expecting ','") {
			message += "; is a comma missing?"
		}
	}
	return f.place(offset).Errorf(finding.InvalidJSON, "%s", message)
}

// commonSlip names what people often write that is not JSON, if rest starts with it.
func commonSlip(rest []byte) string {
	starts := func(prefixes ...string) bool {
		for _, p := range prefixes {
			if bytes.HasPrefix(rest, []byte(p)) {
				return true
			}
		}
		return false
	}
	switch {
	case starts("//", "/*", "#"):
		return "JSON has no comments; remove this one"
	case starts("'", "“", "”", "‘", "’"):
		return `JSON strings take straight double quotes; write "…"`
	case starts("<<<<<<<", "=======", ">>>>>>>"):
		return "this is a merge conflict marker; finish the merge"
	case starts("\u00A0"):
		return "this is a no-break space, which JSON does not allow here; replace it with a plain space"
	case starts("\uFEFF"):
		return "this is a stray byte order mark; remove it"
	case starts(","):
		if rest = bytes.TrimLeft(rest[1:], jsonSpace); len(rest) == 0 || starts("}", "]") {
			return "JSON has no trailing commas; remove this one"
		}
	}
	return ""
}
