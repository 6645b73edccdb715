package readme

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A search is what a look at a README, or a prefix of one, has found.
// Its offsets are into text, and negative for what was not seen.
type search struct {
	text  []byte
	whole bool // the file ends with text

	title     string
	offset    int // of the title's heading
	tooDeep   int // of the first block past maxNesting, if it comes before any title
	swallowed int // of the first "# …" line inside an HTML block
}

// scan looks for a title that no text after the prefix could change.
func scan(text []byte, whole bool) search {
	s := search{text: text, whole: whole, tooDeep: -1, swallowed: -1}
	start, known := frontMatter(text, whole)
	if !known {
		return s
	}
	doc, tooDeep := parse(text, start)
	for block := doc.FirstChild(); block != nil && s.title == ""; block = block.NextSibling() {
		if tooDeep >= 0 && block.Pos() > tooDeep {
			break
		}
		switch block := block.(type) {
		case *ast.Heading:
			s.heading(block)
		case *ast.HTMLBlock:
			s.html(block)
		}
	}
	if s.title == "" {
		s.tooDeep = tooDeep
	}
	return s
}

func (s *search) heading(h *ast.Heading) {
	lines := h.Lines()
	if h.Level != 1 || lines.Len() == 0 {
		return
	}
	need := 1
	if underlined := h.Pos() == lines.At(0).Start; underlined {
		need = lines.Len() + 1
	}
	if !s.lineEnds(h.Pos(), need) {
		return
	}
	parts := make([]string, lines.Len())
	for i := range parts {
		line := lines.At(i)
		parts[i] = string(bytes.TrimSpace(s.text[line.Start:line.Stop]))
	}
	s.title, s.offset = clean(strings.Join(parts, " ")), h.Pos()
}

// lineEnds reports whether n lines from offset on are known to their ends.
func (s *search) lineEnds(offset, n int) bool {
	if s.whole {
		return true
	}
	for range n {
		i := bytes.IndexByte(s.text[offset:], '\n')
		if i < 0 {
			return false
		}
		offset += i + 1
	}
	return true
}

// frontMatter returns the offset after closed YAML or TOML front matter, or 0
// if there is none. A prefix that opens some and does not close it cannot tell.
func frontMatter(text []byte, whole bool) (end int, known bool) {
	var fence string
	for line := range bytes.Lines(text) {
		if !whole && line[len(line)-1] != '\n' {
			break
		}
		end += len(line)
		switch line := bytes.TrimRight(line, " \t\n"); {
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
