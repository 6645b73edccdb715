package site

import (
	"fmt"
	"html"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// forward returns the directory from, with a page that sends the browser on to the directory to.
func (p *Plan) forward(from, to string) Dir {
	link := strings.Repeat("../", strings.Count(from, "/")) + to
	if strings.HasPrefix(from, layout.Repro) {
		link = "../../" + strings.TrimPrefix(to, layout.Repro)
	}
	// html/template would add half to the program's size. A page's path is plain, and needs no escape.
	page := fmt.Appendf(nil, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>This page has moved</title>
<link rel="canonical" href="%[2]s">
<script>location.replace("%[1]s" + location.search + location.hash)</script>
<meta http-equiv="refresh" content="0; url=%[1]s">
<p>This page is now <a href="%[1]s">%[3]s</a>.</p>
`, link, html.EscapeString(p.URLs.Pages+to), strings.TrimPrefix(path.Clean(to), layout.Repro))
	return Dir{Path: from, Files: []File{{Name: layout.Page, Content: page}}}
}
