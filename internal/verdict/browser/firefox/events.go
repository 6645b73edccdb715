package firefox

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

const (
	requested  = "network.beforeRequestSent"
	answered   = "network.responseStarted"
	completed  = "network.responseCompleted"
	failed     = "network.fetchError"
	logged     = "log.entryAdded"
	frameAdded = "browsingContext.contextCreated"
	frameGone  = "browsingContext.contextDestroyed"
	navigated  = "browsingContext.navigationCommitted"
)

var events = []string{requested, answered, completed, failed, logged, frameAdded, frameGone, navigated}

// leavingScript makes a page say that it is about to be replaced. Firefox's own event, navigationStarted,
// can come after it has cancelled the page's requests, which would then seem to have failed by themselves.
const (
	leaving       = "verdict: the page is leaving"
	leavingScript = `() => {
		// The blank page of a new tab is in another process, so its word could come late.
		if (globalThis !== globalThis.top || location.protocol === "about:") return;
		const log = console.debug;
		addEventListener("beforeunload", () => log("` + leaving + `"));
	}`
)

// An event has the fields of all those that are subscribed to.
type event struct {
	Context    string  `json:"context"`
	Parent     string  `json:"parent"`
	Navigation string  `json:"navigation"`
	URL        string  `json:"url"`       // of a navigation
	Timestamp  float64 `json:"timestamp"` // in milliseconds
	Request    struct {
		ID          string `json:"request"`
		URL         string `json:"url"`
		Method      string `json:"method"`
		Destination string `json:"destination"`
	} `json:"request"`
	Response struct {
		Status   int    `json:"status"`
		MimeType string `json:"mimeType"`
	} `json:"response"`
	ErrorText string `json:"errorText"`

	Level  string          `json:"level"`
	Text   string          `json:"text"`
	Source browsingContext `json:"source"`
}

func (b *firefox) handle(message browser.Event) {
	browser.Handle(message, func(e event) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if parent := b.frames[e.Parent]; parent != nil && message.Method == frameAdded {
			b.frames[e.Context] = parent
		}
		if t := b.frames[cmp.Or(e.Context, e.Source.ID)]; t != nil {
			t.handle(message.Method, e)
		}
	})
}

func (t *tab) handle(method string, e event) {
	id := e.Request.ID
	at := time.UnixMicro(int64(e.Timestamp * 1000))
	isPage := e.Context == t.page.ID
	switch method {
	case requested:
		t.journal.Request(id, browser.Request{
			URL: e.Request.URL, Method: e.Request.Method, Kind: e.kind(isPage), At: at,
		})
	case answered:
		t.journal.Response(id, e.Response.Status, e.Response.MimeType)
		if isPage && e.Navigation != "" && e.Response.Status >= http.StatusBadRequest {
			t.journal.Lose(browser.ErrNotLoaded(e.Request.URL, fmt.Sprint("status ", e.Response.Status)))
		}
	case completed:
		t.journal.End(id, browser.Succeeded, "")
	case failed:
		switch {
		case e.ErrorText == "NS_BINDING_ABORTED":
			t.journal.End(id, browser.Cancelled, "")
		case isPage && e.Navigation != "":
			t.journal.Lose(browser.ErrNotLoaded(e.Request.URL, e.ErrorText))
		default:
			t.journal.End(id, browser.Failed, e.ErrorText)
		}
	case logged:
		switch {
		case e.Level == "error":
			t.journal.ConsoleError(e.Text)
		case e.Text == leaving:
			t.journal.Leaving()
		default:
			t.journal.Logged(e.Text, at)
		}
	case navigated:
		if isPage && strings.HasPrefix(e.URL, "about:tabcrashed") {
			t.journal.Lose(browser.ErrCrashed)
		} else if isPage {
			t.journal.NewDocument()
		}
	case frameGone:
		if isPage {
			t.journal.Lose(browser.ErrClosed)
		}
	}
}

// kind goes by the Fetch standard's destination, which is empty for a fetch or an XHR.
func (e event) kind(isPage bool) browser.Kind {
	r := e.Request
	switch r.Destination {
	case "script", "worker", "sharedworker", "serviceworker":
		return browser.Code
	case "image", "font", "style", "manifest", "report":
		return browser.Decoration
	}
	if isPage && e.Navigation != "" || r.Method == http.MethodOptions {
		return browser.Decoration
	}
	return browser.Data
}
