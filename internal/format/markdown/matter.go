package markdown

import (
	"bytes"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// frontMatter returns the offset after closed YAML or TOML front matter, or 0
// if there is none. It also says whether some is left open.
func frontMatter(text []byte) (end int, isOpen bool) {
	var fence string
	for line := range bytes.Lines(text) {
		end += len(line)
		line := bytes.TrimRight(line, " \t\n")
		switch {
		case fence == "" && (string(line) == "---" || string(line) == "+++"):
			fence = string(line)
		case fence == "":
			return 0, false
		case string(line) == fence, fence == "---" && string(line) == "...":
			return end, false
		}
	}
	return 0, fence != ""
}

var (
	beforeMatter = document.LazyRegexp(`^(?s:\s|<!--.*?-->)*`)
	matterKey    = document.LazyRegexp(`\n[a-z_][\w.-]*(:\s| *= )`)
)

// checkLateMatter notes if the title is a comment in what was meant as front matter.
func (s *search) checkLateMatter() {
	if s.offset == 0 {
		return
	}
	start := len(beforeMatter().Find(s.text[:s.offset]))
	length, _ := frontMatter(s.text[start:])
	if s.offset < start+length && matterKey().Match(s.text[start:start+length]) {
		const cause = "this looks like a comment in front matter, but it is the title"
		s.lateMatter = mark{s.offset, cause, "front matter must start on line 1"}
	}
}

// EndsInFrontMatter reports whether the start of a README opens front matter, and does not close it.
func EndsInFrontMatter(start string) bool {
	_, isOpen := frontMatter(document.WithLF([]byte(start)))
	return isOpen
}
