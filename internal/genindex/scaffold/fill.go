package scaffold

import (
	"bytes"
	"fmt"
	"html"
	"path"
	"regexp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

var placeholder = regexp.MustCompile(`\{\{([A-Z_]+)\}\}`)

// fill returns the content of the file called name with its placeholders replaced. What has none stays byte for byte.
func (v values) fill(name string, content []byte) []byte {
	text := document.Text(content)
	var filled []byte
	done := 0
	for _, m := range placeholder.FindAllSubmatchIndex(text, -1) {
		if value, known := v[string(text[m[2]:m[3]])]; known {
			filled = append(append(filled, text[done:m[0]]...), escape(name, text[:m[0]], value)...)
			done = m[1]
		}
	}
	if done == 0 {
		return content
	}
	return append(filled, text[done:]...)
}

// escape returns a value, which is one line, so that it stays text after what stands before it in a file.
func escape(name string, before []byte, value string) string {
	line := strings.TrimSpace(string(before[bytes.LastIndexAny(before, "\r\n")+1:]))
	switch strings.ToLower(path.Ext(name)) {
	case ".md":
		return escapeMarkdown(value)
	case ".html", ".htm", ".svg", ".xml":
		lower := bytes.ToLower(before)
		if bytes.LastIndex(lower, []byte("<script")) > bytes.LastIndex(lower, []byte("</script")) && !isInTag(lower) {
			return escapeString(value)
		}
		return html.EscapeString(value)
	}
	isShell := path.Ext(name) == ".sh" || path.Base(name) == layout.Dockerfile && !strings.Contains(line, `["`)
	switch {
	case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//"):
		return value
	case isShell:
		return escapeShell(line, value)
	}
	return escapeString(value)
}

// isInTag reports whether the last <script has not reached its >.
func isInTag(page []byte) bool {
	return !bytes.Contains(page[bytes.LastIndex(page, []byte("<script")):], []byte(">"))
}

// escapeString writes what could end a string, a comment or a script as JSON, JavaScript, TOML and Python all read it.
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
var markup = regexp.MustCompile("[\\\\<\\[*`~]|&(?:\\w+;|#)|\\b_|_\\b|#$")

func escapeMarkdown(value string) string {
	if address.IsURI(value) && !strings.ContainsAny(value, "*[") {
		return value // it may stand in a link, where a backslash would be part of it
	}
	return markup.ReplaceAllString(value, `\$0`)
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
	switch {
	case quote == '"':
		return inDoubleQuotes.Replace(value)
	case quote == '\'':
		return inSingleQuotes
	case address.IsImage(value): // it has nothing that a shell reads
		return value
	}
	return "'" + inSingleQuotes + "'"
}
