package firefox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/rpc"
)

const (
	requested  = "network.beforeRequestSent"
	answered   = "network.responseStarted"
	completed  = "network.responseCompleted"
	failed     = "network.fetchError"
	logged     = "log.entryAdded"
	frameAdded = "browsingContext.contextCreated"
	frameGone  = "browsingContext.contextDestroyed"
	realmAdded = "script.realmCreated"
	navigated  = "browsingContext.navigationCommitted"
)

var events = []string{realmAdded, requested, answered, completed, failed, logged, frameAdded, frameGone, navigated}

// An event has the fields of all those that are subscribed to.
type event struct {
	Context    string  `json:"context"`
	Parent     string  `json:"parent"`
	Navigation string  `json:"navigation"`
	Timestamp  float64 `json:"timestamp"` // in milliseconds
	Request    struct {
		ID          string `json:"request"`
		URL         string `json:"url"`
		Method      string `json:"method"`
		Destination string `json:"destination"`
		Initiator   string `json:"initiatorType"`
	} `json:"request"`
	Response struct {
		Status   int    `json:"status"`
		MimeType string `json:"mimeType"`
	} `json:"response"`
	ErrorText string `json:"errorText"`

	Type   string `json:"type"` // of a realm
	Origin string `json:"origin"`

	Level  string          `json:"level"`
	Text   string          `json:"text"`
	Source browsingContext `json:"source"`
}

func (b *firefox) handle(message rpc.Event) {
	rpc.Handle(message, func(e event) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if message.Method == realmAdded && (e.Type == "shared-worker" || e.Type == "service-worker") {
			b.setBlind(e.Origin)
		}
		if parent := b.frames[e.Parent]; parent != nil && message.Method == frameAdded {
			b.frames[e.Context] = parent
		}
		if t := b.frames[cmp.Or(e.Context, e.Source.ID)]; t != nil {
			t.handle(message.Method, e)
		}
	})
}

// setBlind marks the tabs that may have started a worker of an origin. Firefox
// shows no request of a shared or a service worker, nor whose it is.
func (b *firefox) setBlind(origin string) {
	for _, t := range b.frames {
		if slices.ContainsFunc(t.documents, func(url string) bool { return browser.SameOrigin(url, origin) }) {
			t.journal.SetBlind()
		}
	}
}

func (t *tab) handle(method string, e event) {
	id, at := e.Request.ID, time.UnixMicro(int64(e.Timestamp*1000))
	isPage := e.Context == t.page.ID
	switch method {
	case requested:
		if e.Navigation != "" {
			t.documents = append(t.documents, e.Request.URL)
		}
		t.journal.Request(id, browser.Request{URL: e.Request.URL, Kind: e.kind(), At: at, Owner: e.Context})
	case answered:
		t.journal.Response(id, e.Response.Status, e.Response.MimeType, at)
		if isPage && e.Navigation != "" && e.Response.Status >= http.StatusBadRequest {
			t.journal.Lose(browser.ErrNotLoaded(e.Request.URL, fmt.Sprint("status ", e.Response.Status)))
		}
	case completed:
		t.journal.Finished(id)
	case failed:
		switch {
		case e.ErrorText == "NS_BINDING_ABORTED":
			t.journal.Finished(id)
		case isPage && e.Navigation != "":
			t.journal.Lose(browser.ErrNotLoaded(e.Request.URL, e.ErrorText))
		default:
			t.journal.Failed(id, e.ErrorText, at)
		}
	case logged:
		if e.Level == "error" {
			t.journal.ConsoleError(e.Text)
		} else if e.Text == browser.Signal {
			t.journal.Settled(at)
		}
	case navigated:
		if isPage {
			t.journal.NewDocument()
		}
	case frameGone:
		t.journal.Forget(func(owner string) bool { return owner == e.Context })
		if isPage {
			t.journal.Lose(browser.ErrClosed)
		}
	}
}

// kind goes by the Fetch standard's destination, which is empty for a fetch or an XHR.
func (e event) kind() browser.Kind {
	switch e.Request.Destination {
	case "script", "worker", "sharedworker", "serviceworker":
		return browser.Code
	case "", "json":
		if e.Navigation == "" && e.Request.Method != http.MethodOptions && e.Request.Initiator != "beacon" && e.Request.Initiator != "ping" {
			return browser.Data
		}
	}
	return browser.Decoration
}
