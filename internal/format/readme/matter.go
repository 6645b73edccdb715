package readme

import (
	"bytes"
	"regexp"
	"sync"
)

// frontMatter returns the offset after closed YAML or TOML front matter, or 0
// if there is none. A prefix that opens some and does not close it cannot tell.
func frontMatter(text []byte, whole bool) (end int, known bool) {
	var fence string
	for line := range bytes.Lines(text) {
		if !whole && line[len(line)-1] != '\n' {
			break
		}
		end += len(line)
		line := bytes.TrimRight(line, " \t\n")
		switch {
		case fence == "" && (string(line) == "---" || string(line) == "+++"):
			fence = string(line)
		case fence == "":
			return 0, true
		case string(line) == fence, fence == "---" && string(line) == "...":
			return end, true
		}
	}
	return 0, whole || fence == ""
}

var (
	beforeMatter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?s:\s|<!--.*?-->)*`) })
	matterKey    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n[a-z_][\w.-]*(:\s| *= )`) })
)

// checkLateMatter notes if the title is a comment in what was meant as front matter.
func (s *search) checkLateMatter() {
	if s.offset == 0 {
		return
	}
	start := len(beforeMatter().Find(s.text[:s.offset]))
	length, known := frontMatter(s.text[start:], s.extent != prefix)
	switch {
	case !known:
		s.title, s.undecided = "", true
	case s.offset < start+length && matterKey().Match(s.text[start:start+length]):
		s.lateMatter = mark{s.offset, "this looks like a comment in front matter, but it is the title; front matter must start on line 1"}
	}
}
