package browser

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// Traffic is what the tab's present page has asked of the network.
type Traffic struct {
	InFlight     int
	FailedScript string   // the first of its own origin that did not load, with the reason
	Missing      []string // the first URLs of its own origin that are a 404
}

// A ledger follows the requests of a tab.
type ledger struct {
	Traffic
	origin string
	open   map[network.RequestID]*network.EventRequestWillBeSent
}

func (l *ledger) note(event any) {
	switch e := event.(type) {
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			l.Traffic, l.origin = Traffic{}, origin(e.Frame.URL)
			maps.DeleteFunc(l.open, func(_ network.RequestID, r *network.EventRequestWillBeSent) bool {
				return r.LoaderID != e.Frame.LoaderID
			})
		}
	case *network.EventRequestWillBeSent:
		l.open[e.RequestID] = e
	case *network.EventResponseReceived:
		link := e.Response.URL
		if e.Response.Status == http.StatusNotFound && origin(link) == l.origin && !isIcon(link) && len(l.Missing) < maxErrors {
			l.Missing = append(l.Missing, link)
		}
		if e.Response.Status >= http.StatusBadRequest {
			l.fail(e.RequestID, fmt.Sprint("status ", e.Response.Status))
		} else if e.Response.MimeType == "text/html" { // as a site that answers every path with its front page
			l.fail(e.RequestID, "it is served as HTML")
		}
	case *network.EventLoadingFailed:
		l.fail(e.RequestID, e.ErrorText)
		delete(l.open, e.RequestID)
	case *network.EventLoadingFinished:
		delete(l.open, e.RequestID)
	}
	l.InFlight = len(l.open)
}

func (l *ledger) fail(id network.RequestID, reason string) {
	if r := l.open[id]; r != nil && r.Type == network.ResourceTypeScript && origin(r.Request.URL) == l.origin && l.FailedScript == "" {
		l.FailedScript = fmt.Sprintf("%.500s (%s)", r.Request.URL, reason)
	}
}

func origin(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// isIcon reports whether link is what browsers ask for by themselves.
func isIcon(link string) bool { return strings.HasSuffix(link, "/favicon.ico") }
