// Package render words the outcomes of reproductions, for people and for programs.
package render

import (
	"embed"
	html "html/template"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

//go:embed templates
var files embed.FS

// functions keep a recipe's own words text, whatever they are written into.
var functions = template.FuncMap{
	"line": finding.Escape, "lines": finding.EscapeLines, "indent": finding.Indent,
	"code": markdown.Code, "text": markdown.Text, "quote": markdown.Block,
	"join": strings.Join, "split": strings.Split, "count": finding.Count, "last": finding.LastLines,
	"list":    func(s ...string) []string { return s },
	"failure": finding.FailureOf, "summary": summary, "issue": issueURL, "flip": newFlip,
}

// execute fills in a template. Its tests show that none can fail.
func execute(name string, data any) string {
	var b strings.Builder
	var err error
	if path.Ext(name) == ".html" {
		err = html.Must(html.New("").Funcs(functions).ParseFS(files, "templates/*.html")).ExecuteTemplate(
			&b, name, data)
	} else {
		err = template.Must(template.New("").Funcs(functions).ParseFS(files,
			"templates/*"+path.Ext(name))).ExecuteTemplate(&b, name, data)
	}
	if err != nil {
		return err.Error()
	}
	return b.String()
}

// write puts a report into dir: its data, its page, and any other files.
func write(dir, name string, data any, page string, others ...disk.File) error {
	encoded, err := document.Marshal(data)
	if err != nil {
		return err
	}
	base := filepath.Join(dir, name)
	return disk.WriteAndSweep(append(others, disk.File{Path: base + ".json", Data: encoded},
		disk.File{Path: base + ".html", Data: []byte(page)})...)
}
