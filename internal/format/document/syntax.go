package document

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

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
		return finding.At(f.Path).Errorf(finding.InvalidJSON,
			"the file is empty; write a JSON object in it, or remove it")
	}
	offset := min(int(syntax.ByteOffset), len(f.text))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return f.AtOffset(offset).Errorf(finding.DuplicateKey,
			"duplicate key %s; keep one of the two", finding.Quote(syntax.JSONPointer.LastToken()))
	}
	message := findSlip(f.text[offset:], jsonSlips)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		message = "the file ends too early; close every string, array and object"
	case isTrailingComma(f.text[offset:]):
		message = "JSON has no trailing commas; remove this one"
	case message == "":
		message = "not valid JSON: " + syntax.Err.Error()
		if strings.Contains(message, "expecting ','") {
			message += "; is a comma missing?"
		}
	}
	return f.AtOffset(offset).Errorf(finding.InvalidJSON, "%s", message)
}

// A slip is something that people often write, known by how the text starts
// where the parser has stopped.
type slip struct {
	starts  []string
	message string
}

var (
	// textSlips come from copying, pasting and merging, into either format.
	textSlips = []slip{
		{[]string{"“", "”", "‘", "’"}, `this is a typographic quote; write a straight one, "`},
		{[]string{"\u00A0"}, "this is a no-break space; replace it with a plain one"},
		{[]string{"\uFEFF"}, "this is a stray byte order mark; remove it"},
		{[]string{"```"}, "this is a Markdown code fence; remove it"},
		{[]string{"<<<<<<<", "=======", ">>>>>>>"}, "this is a merge conflict marker; finish the merge"},
	}
	jsonSlips = []slip{
		{[]string{"//", "/*", "#"}, "JSON has no comments; remove this one"},
		{[]string{"'"}, `JSON strings take double quotes; write "…"`},
	}
	tomlSlips = []slip{
		{[]string{"\r"}, "TOML lines end with LF or CRLF; save the file with either"},
	}
)

// findSlip returns the message for the slip that rest starts with, or "".
func findSlip(rest []byte, own []slip) string {
	for _, s := range slices.Concat(textSlips, own) {
		if slices.ContainsFunc(s.starts, func(start string) bool { return bytes.HasPrefix(rest, []byte(start)) }) {
			return s.message
		}
	}
	return ""
}

func isTrailingComma(rest []byte) bool {
	rest, ok := bytes.CutPrefix(rest, []byte(","))
	rest = bytes.TrimLeft(rest, jsonSpace)
	return ok && (len(rest) == 0 || rest[0] == '}' || rest[0] == ']')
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
			return f.AtOffset(i).Errorf(finding.InvalidText, "these bytes are not valid text; save the file as UTF-8")
		}
		i += size
	}
	return nil
}

func (f *File) tooDeep(offset, limit int) error {
	return f.AtOffset(offset).Errorf(finding.TooDeep, "nested deeper than the limit of %d levels; flatten it", limit)
}
