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
		return finding.At(f.Path).Errorf(finding.InvalidJSON, "the file is empty").
			WithCure("write a JSON object in it, or remove it")
	}
	offset := min(int(syntax.ByteOffset), len(f.text))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return f.AtOffset(offset).Errorf(finding.DuplicateKey,
			"duplicate key %s", finding.Quote(syntax.JSONPointer.LastToken())).
			WithCure("keep one of the two")
	}
	return f.AtOffset(offset).ErrorOf(finding.InvalidJSON, explainSyntax(syntax.Err, f.text[offset:]))
}

// explainSyntax words the error at which the decoder has stopped, given the text from there on.
func explainSyntax(err error, rest []byte) finding.Failure {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return finding.Failure{Cause: "the file ends too early", Cure: "close every string, array and object"}
	}
	if isTrailingComma(rest) {
		return finding.Failure{Cause: "JSON has no trailing commas", Cure: "remove this one"}
	}
	if mistake, ok := findMistake(rest, jsonMistakes); ok {
		return mistake
	}
	invalid := finding.Failure{Cause: "not valid JSON: " + err.Error()}
	if errors.Is(err, errTrailing) {
		invalid.Cure = "remove it"
	} else if strings.Contains(err.Error(), "expecting ','") {
		invalid.Cure = "is a comma missing?"
	}
	return invalid
}

// A mistake is something that people often write, known by how the text starts
// where the parser has stopped.
type mistake struct {
	starts      []string
	cause, cure string
}

var (
	// pastingMistakes come from copying, pasting and merging, into either format.
	pastingMistakes = []mistake{
		{[]string{"“", "”", "‘", "’"}, "this is a typographic quote", `write a straight one, "`},
		{[]string{"\u00A0"}, "this is a no-break space", "replace it with a plain one"},
		{[]string{"\uFEFF"}, "this is a stray byte order mark", "remove it"},
		{[]string{"```"}, "this is a Markdown code fence", "remove it"},
		{[]string{"<<<<<<<", "=======", ">>>>>>>"}, "this is a merge conflict marker", "finish the merge"},
	}
	jsonMistakes = []mistake{
		{[]string{"//", "/*", "#"}, "JSON has no comments", "remove this one"},
		{[]string{"'"}, "JSON strings take double quotes", `write "…"`},
	}
	tomlMistakes = []mistake{
		{[]string{"\r"}, "TOML lines end with LF or CRLF", "save the file with either"},
	}
)

// findMistake explains the mistake that rest starts with, if it is a known one.
func findMistake(rest []byte, ofFormat []mistake) (finding.Failure, bool) {
	for _, m := range slices.Concat(pastingMistakes, ofFormat) {
		for _, start := range m.starts {
			if bytes.HasPrefix(rest, []byte(start)) {
				return finding.Failure{Cause: m.cause, Cure: m.cure}, true
			}
		}
	}
	return finding.Failure{}, false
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
			return f.AtOffset(i).Errorf(finding.InvalidText, "these bytes are not valid text").
				WithCure("save the file as UTF-8")
		}
		i += size
	}
	return nil
}

func (f *File) tooDeep(offset, limit int) error {
	return f.AtOffset(offset).Errorf(finding.TooDeep, "nested deeper than the limit of %d levels", limit).
		WithCure("flatten it")
}
