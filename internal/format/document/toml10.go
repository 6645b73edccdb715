package document

import (
	"bytes"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// tomlToken matches what decides where a line may end in valid TOML: strings, comments, brackets and a last comma.
var tomlToken = LazyRegexp(
	`(?s)"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|,[ \t]*}|[][{}\n]`)

// ParseTOML10 is [ParseTOML] for a format that other tools read as TOML 1.0.
func ParseTOML10(path string, data []byte) (*File, error) {
	f, err := ParseTOML(path, data)
	if err != nil {
		return nil, err
	}
	var open []byte // the brackets
	for _, span := range tomlToken().FindAllIndex(f.text, -1) {
		token, cure := strings.ReplaceAll(string(f.text[span[0]:span[1]]), `\\`, ""), ""
		first := token[0]
		switch {
		case first == '[' || first == '{':
			open = append(open, first)
		case first == ']' || first == '}':
			open = open[:len(open)-1]
		case first == ',' || first == '\n' && bytes.HasSuffix(open, []byte("{")):
			cure = "write the inline table on one line, with no comma at its end"
		case first == '"' && (strings.Contains(token, `\e`) || strings.Contains(token, `\x`)):
			cure = `write \e and \x as \u with four digits`
		}
		if cure != "" {
			return nil, f.AtOffset(span[0]).Errorf(finding.InvalidTOML, "this is TOML 1.1, and the file must be 1.0").
				WithCure("%s", cure)
		}
	}
	return f, nil
}
