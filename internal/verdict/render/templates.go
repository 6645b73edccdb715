// Package render has what the reports of all commands share: templates that keep a recipe's
// own words text, and the table that sets two runs side by side.
package render

import (
	"embed"
	html "html/template"
	"io/fs"
	"path"
	"strings"
	"text/template"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

//go:embed templates
var parts embed.FS

// functions keep a recipe's own words text, whatever they are written into.
var functions = template.FuncMap{
	"line": finding.Escape, "lines": finding.EscapeLines, // for HTML, which escapes the rest itself
	"code": markdown.Code, "text": markdown.Text, "quote": markdown.Block,
	"join": strings.Join, "count": finding.Count,
}

// Execute fills in the template templates/NAME of a package, as HTML or as Markdown by its extension.
// It may use the parts that are defined here. The packages' tests show that none can fail.
func Execute(own fs.FS, name string, data any) string {
	var b strings.Builder
	var err error
	shared := "templates/parts" + path.Ext(name)
	if path.Ext(name) == ".html" {
		t := html.Must(html.New("").Funcs(functions).ParseFS(parts, shared))
		err = html.Must(t.ParseFS(own, "templates/"+name)).ExecuteTemplate(&b, name, data)
	} else {
		t := template.Must(template.New("").Funcs(functions).ParseFS(parts, shared))
		err = template.Must(t.ParseFS(own, "templates/"+name)).ExecuteTemplate(&b, name, data)
	}
	if err != nil {
		return err.Error()
	}
	return b.String()
}
