package finding

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape writes control characters and invalid bytes as Go would in a string,
// so that text from an input can neither start a line nor steer a terminal.
// It also breaks up "##[", which GitHub's runner obeys anywhere in a line.
func Escape(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		invalid := r == utf8.RuneError && size == 1
		if invalid || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return strings.ReplaceAll(b.String(), "##[", `##\[`)
}

// EscapeLines is [Escape] for each line of text. Tabs and line ends stay.
func EscapeLines(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		body := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		cells := strings.Split(body, "\t")
		for i, cell := range cells {
			cells[i] = Escape(cell)
		}
		b.WriteString(strings.Join(cells, "\t") + line[len(body):])
	}
	return b.String()
}

// EscapeJSON returns JSON of the same value in which GitHub's runner finds no command.
func EscapeJSON(data []byte) []byte {
	return bytes.ReplaceAll(data, []byte("##["), []byte(`#\u0023[`))
}

// Quote returns s in double quotes, cut short if it would drown a message.
func Quote(s string) string {
	const most = 80
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q…", most, s)
	}
	return strconv.Quote(s)
}

// Join lists items as a sentence does: "a, b or c", given the conjunction "or".
func Join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Count returns n with its noun: "1 recipe", "2 recipes".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
