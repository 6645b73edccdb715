package publish

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// forwarderStart is how every forwarding page begins. It may not change, since a built site may hold those of an earlier release.
const forwarderStart = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>This page has moved</title>
<link rel="canonical" href="`

// IsForwarder reports whether a page, of which the start is enough, is one of [ForwardingDir].
func IsForwarder(page []byte) bool { return bytes.HasPrefix(page, []byte(forwarderStart)) }

// ForwardingDir returns the directory from, with a page that sends the browser on to the directory to.
func ForwardingDir(from, to string, urls site.URLs) Dir {
	link := strings.Repeat("../", strings.Count(from, "/")+1) + to + "/"
	if strings.HasPrefix(from, site.Repro+"/") {
		link = "../../" + strings.TrimPrefix(to, site.Repro+"/") + "/"
	}
	// html/template would add half to the program's size. A page's path is plain, and needs no escape.
	page := fmt.Appendf(nil, forwarderStart+`%[2]s">
<script>location.replace("%[1]s" + location.search + location.hash)</script>
<meta http-equiv="refresh" content="0; url=%[1]s">
<p>This page is now <a href="%[1]s">%[3]s</a>.</p>
`, link, html.EscapeString(urls.Pages().String()+to+"/"), strings.TrimPrefix(to, site.Repro+"/"))
	return Dir{Path: from, Files: []File{{Name: layout.Page, Content: page}}}
}
