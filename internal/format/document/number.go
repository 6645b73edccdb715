package document

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// formatNumber spells n as JavaScript does, so 1.0 and 1e0 are both "1".
func formatNumber(n float64) string {
	if n == 0 {
		return "0" // negative zero too
	}
	return string(jsontext.AppendFloat(nil, n, 64))
}

func (f *File) badNumber(offset int32) error {
	return f.AtOffset(int(offset)).Errorf(finding.BadNumber, "this number is beyond what JSON readers can hold").
		WithCure("write it as a string")
}

// Rounded reports whether v is a number in a JSON file that has more digits
// than a 64-bit float holds, so that v.Text is not what the author wrote.
func (f *File) Rounded(v *Value) bool {
	if v.Kind != Number {
		return false
	}
	rest := f.text[v.offset:]
	written := rest[:len(rest)-len(bytes.TrimLeft(rest, "+-.0123456789eE"))]
	return string(written) != v.Text && digits(string(written)) != digits(v.Text)
}

// digits returns the significant digits of a number.
func digits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}
