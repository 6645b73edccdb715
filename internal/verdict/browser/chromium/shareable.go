package chromium

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// minLifetime is how long a server must promise that a file stays the same.
const minLifetime = time.Hour

// ordinaryHeaders are those that the browser sends whichever page asks.
var ordinaryHeaders = []string{"accept", "accept-language", "origin", "referer", "user-agent"}

// isPlainRequest reports whether a request asks another origin for a whole file, and
// with nothing of the page's own, such as a cookie. Only a request under CORS has an Origin.
func isPlainRequest(r *network.Request) bool {
	for name := range r.Headers {
		name = strings.ToLower(name)
		if !slices.Contains(ordinaryHeaders, name) && !strings.HasPrefix(name, "sec-") {
			return false
		}
	}
	return r.Method == http.MethodGet && originOf(r) != "" && !browser.SameOrigin(originOf(r), r.URL)
}

// originOf tells the pages of a run apart, since each is served on a port of its own.
func originOf(r *network.Request) string {
	origin, _ := r.Headers["Origin"].(string)
	return origin
}

// isSharedAnswer reports whether the server says that any page would get this same answer, for a long time.
func isSharedAnswer(e fetch.EventRequestPaused) bool {
	header := http.Header{}
	for _, h := range e.ResponseHeaders {
		header.Add(h.Name, h.Value)
	}
	size, _ := strconv.Atoi(header.Get("Content-Length")) // often it is not known yet
	varies := slices.ContainsFunc(listed(header, "Vary"), func(name string) bool { return name != "accept-encoding" })
	isForAll := header.Get("Access-Control-Allow-Origin") == "*" && !varies
	// A site that has no such file may answer with its front page.
	isFile := e.ResponseStatusCode == http.StatusOK && !strings.HasPrefix(header.Get("Content-Type"), "text/html")
	return isFile && isForAll && size <= maxFileSize && lifetime(header) >= minLifetime
}

// lifetime returns how long a cache that several users share may keep an answer.
func lifetime(header http.Header) time.Duration {
	var seconds uint64
	for _, directive := range listed(header, "Cache-Control") {
		name, value, _ := strings.Cut(directive, "=")
		switch name {
		case "private", "no-store", "no-cache":
			return 0
		case "max-age":
			seconds, _ = strconv.ParseUint(value, 10, 32) // what is no number counts as 0
		}
	}
	return time.Duration(seconds) * time.Second
}

// listed returns the items of a header that is a list, in lower case.
func listed(header http.Header, name string) []string {
	items := strings.ToLower(strings.Join(header.Values(name), ","))
	return strings.FieldsFunc(items, func(r rune) bool { return r == ',' || r == ' ' })
}

// withoutTransport drops the headers that were about one download, and not about the file.
func withoutTransport(headers []*fetch.HeaderEntry) []*fetch.HeaderEntry {
	return slices.DeleteFunc(headers, func(h *fetch.HeaderEntry) bool {
		return slices.Contains([]string{"content-encoding", "transfer-encoding", "set-cookie"}, strings.ToLower(h.Name))
	})
}
