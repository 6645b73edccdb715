// Package dockerfile finds the images that a Dockerfile builds on.
//
// BuildKit's parser would do, but for the sake of two instructions it brings in
// Protocol Buffers, which adds a quarter to the binary and 0.3 ms to every start.
package dockerfile

import (
	"bytes"
	"cmp"
	"iter"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Base is the image of a FROM instruction.
type Base struct {
	Image string // with the defaults of its variables filled in
	Line  int
}

// Pinned reports whether the image has a digest, or a tag other than "latest".
func (b Base) Pinned() bool {
	_, tag, _ := strings.Cut(path.Base(b.Image), ":") // a colon further left is a registry's port
	return strings.Contains(b.Image, "@") || tag != "" && tag != "latest"
}

// Bases returns the images that text pulls. It leaves out scratch, earlier
// stages, and an image that depends on a variable with no default.
func Bases(text []byte) []Base {
	var bases []Base
	args, stages := map[string]string{}, map[string]bool{"scratch": true}
	global := true // only an ARG before the first FROM can be used in one
	for line, words := range instructions(text) {
		keyword := strings.ToUpper(words[0])
		switch {
		case keyword == "ARG" && global:
			for _, word := range words[1:] {
				if name, value, ok := strings.Cut(word, "="); ok {
					if value, known := expand(value, args); known {
						args[name] = value
					}
				}
			}
		case keyword == "FROM":
			global = false
			words = slices.DeleteFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "--") })
			if len(words) == 0 {
				continue
			}
			if image, known := expand(words[0], args); known && image != "" && !stages[strings.ToLower(image)] {
				bases = append(bases, Base{image, line})
			}
			if len(words) >= 3 {
				stages[strings.ToLower(words[2])] = true
			}
		}
	}
	return bases
}

// expand fills in the variables of a word, and reports whether it knows them all.
func expand(word string, args map[string]string) (string, bool) {
	const longestReference = 1024 // variables that double each other must end somewhere
	known := true
	word = os.Expand(unquote.Replace(word), func(expression string) string {
		name, fallback, hasFallback := strings.Cut(expression, "-")
		value, ok := args[strings.TrimSuffix(name, ":")]
		known = known && (ok || hasFallback)
		if value == "" {
			return fallback
		}
		return value
	})
	return word, known && len(word) <= longestReference && !strings.Contains(word, "$")
}

var (
	unquote = strings.NewReplacer(`"`, "", "'", "")

	escapeDirective = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)^(#\\s*\\w+\\s*=.*\n)*#\\s*escape\\s*=\\s*`") })
	heredoc         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d*<<-?["']?([A-Za-z_][\w.-]*)["']?$`) })
)

// instructions yields the words of each instruction, with the line that it starts on.
func instructions(text []byte) iter.Seq2[int, []string] {
	escape := `\`
	if bytes.HasPrefix(text, []byte("#")) && escapeDirective().Match(text) {
		escape = "`"
	}
	return func(yield func(int, []string) bool) {
		var joined strings.Builder
		var ends []string // of the here-documents that are open
		number, start := 0, 0
		for line := range strings.Lines(string(document.WithLF(text))) {
			number++
			trimmed := strings.TrimSpace(line)
			if len(ends) > 0 && trimmed == ends[0] {
				ends = ends[1:]
				continue
			}
			if len(ends) > 0 || trimmed == "" || trimmed[0] == '#' {
				continue
			}
			start = cmp.Or(start, number)
			part, continued := strings.CutSuffix(strings.TrimRightFunc(line, unicode.IsSpace), escape)
			joined.WriteString(part)
			if continued {
				continue
			}
			words := strings.Fields(joined.String())
			for _, word := range words {
				if strings.Contains(word, "<<") {
					if m := heredoc().FindStringSubmatch(word); m != nil {
						ends = append(ends, m[1])
					}
				}
			}
			if !yield(start, words) {
				return
			}
			joined.Reset()
			start = 0
		}
	}
}
