package finding

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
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

// QuoteAll returns each of items as [Quote] does.
func QuoteAll(items []string) []string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Quote(item)
	}
	return quoted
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

// Distance returns the number of edits between a typed word and a known one.
func Distance(typed, known string) int {
	// No name is this long, and the work grows with the length.
	const most = 256
	return levenshtein.ComputeDistance(strings.ToLower(typed[:min(len(typed), most)]), known)
}

// Suggest returns the end of a message that names what may have been meant, or "".
func Suggest(typed string, known []string) string {
	distance := map[string]int{}
	for _, k := range known {
		distance[k] = 0
		if !strings.Contains(k, typed) {
			distance[k] = Distance(typed, k)
		}
	}
	near := slices.SortedFunc(maps.Keys(distance), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance[a], distance[b]), strings.Compare(a, b))
	})
	if len(near) == 0 {
		return ""
	}
	return "; did you mean " + Join(QuoteAll(near[:min(len(near), 3)]), "or") + "?"
}

// NearMiss returns the known name that typed is a slip for, or "".
func NearMiss(typed string, known iter.Seq[string]) (nearest string) {
	least := min(len(typed)/3, 3) + 1
	for k := range known {
		if max(len(k)-len(typed), len(typed)-len(k)) > least {
			continue
		}
		if d := Distance(typed, k); d < least || d == least && nearest > k {
			nearest, least = k, d
		}
	}
	return nearest
}

// DescribeUnknown returns the message for a key that is none of the known ones.
func DescribeUnknown(key string, known []string) string {
	message := "unknown key " + Quote(key)
	nearest, least := "", 0
	for _, k := range known {
		if d := Distance(key, k); k != key && (nearest == "" || d < least) {
			nearest, least = k, d
		}
	}
	switch {
	case nearest == "":
		return message
	case least <= max(len(key), len(nearest))/2:
		return fmt.Sprintf("%s; did you mean %q?", message, nearest)
	}
	return fmt.Sprintf("%s; remove it (the nearest known key is %q)", message, nearest)
}
