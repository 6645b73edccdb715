package scaffold

import (
	"fmt"
	"html"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

// values are those of a template's placeholders, by name. One that is not known is absent.
type values map[string]string

var placeholder = document.LazyRegexp(`\{\{([A-Z_]+)\}\}`)

// fill returns the content of the file called name with its placeholders replaced, but for those in a place whose
// syntax is not known. What has none, or is no text, stays byte for byte.
func (v values) fill(name string, content []byte) []byte {
	text := string(document.Text(content))
	var filled []byte
	done := 0
	for _, m := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		key := text[m[2]:m[3]]
		value, ok := v[key]
		// No syntax reads anything into a plain word. A package's name and version stand only in our own templates.
		if isInert := value == "" || address.IsImage(value) || key == "PACKAGE" || key == "VERSION"; !isInert {
			value = escape(name, text[:m[0]], value)
			ok = value != ""
		}
		if ok {
			filled = append(filled, text[done:m[0]]+value...)
			done = m[1]
		}
	}
	if done == 0 || !document.IsText([]byte(text)) {
		return content
	}
	return append(filled, text[done:]...)
}

// activeComment matches a comment that is more than that: a directive, or one that ends early or goes on.
var activeComment = document.LazyRegexp(`^\W+\w+\s*=|coding[:=]|\?>|\\$`)

// escape returns a value, which is one line, so that it stays text after what stands before it in a file.
// Where it cannot tell how, it returns "".
func escape(name, before, value string) string {
	line := strings.TrimLeft(before[strings.LastIndexAny(before, "\r\n")+1:], " \t")
	ext := strings.ToLower(path.Ext(name))
	switch {
	case ext == ".md":
		isInCode := strings.Count(before, "```")%2 == 1 || strings.Count(line, "`")%2 == 1
		if isInCode || markdown.EndsInFrontMatter(before) {
			return ""
		}
		return escapeMarkdown(value)
	case slices.Contains([]string{".html", ".htm", ".svg", ".xml"}, ext):
		lower := strings.ToLower(before)
		if start := strings.LastIndex(lower, "<script"); start > strings.LastIndex(lower, "</script") &&
			strings.Contains(lower[start:], ">") {
			return escapeString(value)
		}
		return html.EscapeString(value)
	case ext == ".sh" && strings.Contains(before, "<<"):
		return "" // it may be in a here-document
	case strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// "):
		if !activeComment().MatchString(line + value) {
			return value
		}
	case ext == ".sh":
		return escapeShell(line, value)
	case slices.Contains([]string{".json", ".js", ".mjs", ".ts"}, ext):
		return escapeString(value)
	}
	return ""
}

// escapeString writes what could end a string, a comment or a script as JSON and JavaScript read it.
func escapeString(value string) string {
	var b strings.Builder
	for _, r := range value {
		if strings.ContainsRune("\"'`\\$<*", r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// markup is what Markdown might not show as it is. An underscore within a word is none, nor is a # before more text.
var markup = document.LazyRegexp("[\\\\<\\[*`~]|&(?:\\w+;|#)|\\b_+|_+\\b|#$")

func escapeMarkdown(value string) string {
	if address.IsURI(value) && !strings.ContainsAny(value, "*[") {
		return value // it may stand in a link, where a backslash would be part of it
	}
	return markup().ReplaceAllStringFunc(value, func(found string) string {
		return `\` + found[:1] + strings.ReplaceAll(found[1:], "_", `\_`)
	})
}

var inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")

// escapeShell goes by the quote that is open at the end of the line so far.
func escapeShell(line, value string) string {
	var quote byte
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '#' && line[max(i-1, 0)] == ' ':
			return value // in a comment
		}
	}
	inSingleQuotes := strings.ReplaceAll(value, "'", `'\''`)
	switch quote {
	case '"':
		return inDoubleQuotes.Replace(value)
	case '\'':
		return inSingleQuotes
	}
	return "'" + inSingleQuotes + "'"
}
