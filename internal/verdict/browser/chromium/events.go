package chromium

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// A session is the way to a tab's page, or to one of its frames or workers.
type session struct {
	id   target.SessionID
	tab  *tab
	kind string // DevTools' type of target, such as "page" or "service_worker"
	// script is the ID of the request for a worker's own script, which its parent makes.
	script string
}

// watch asks for a session's requests, and for its own frames and workers. The browser is locked.
func (b *chromium) watch(s *session) {
	b.sessions[s.id] = s
	noBodies := new(int64(0)) // they would be copied for a debugger to look at
	send(b.conn, s.id, network.Enable, network.EnableParams{
		MaxTotalBufferSize: noBodies, MaxResourceBufferSize: noBodies, MaxPostDataSize: new(int64(1)),
	})
	send(b.conn, s.id, target.SetAutoAttach, autoAttach(target.Filter{
		{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"},
	}))
}

func (b *chromium) handle(e browser.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.sessions[target.SessionID(e.Session)]
	switch {
	case e.Method == target.AttachedToTarget.Method:
		browser.Handle(e, b.attached)
	case e.Method == target.DetachedFromTarget.Method:
		browser.Handle(e, b.detached)
	case s != nil:
		s.handle(e)
	}
}

func (b *chromium) attached(e target.EventAttachedToTarget) {
	t := b.contexts[e.TargetInfo.BrowserContextID]
	if t != nil && t.session == "" && e.TargetInfo.Type == "page" {
		t.frame, t.session = cdp.FrameID(e.TargetInfo.TargetID), e.SessionID
		close(t.attached)
	}
	if t != nil {
		b.watch(&session{id: e.SessionID, tab: t, kind: e.TargetInfo.Type, script: string(e.TargetInfo.TargetID)})
	}
	send(b.conn, e.SessionID, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (b *chromium) detached(e target.EventDetachedFromTarget) {
	s := b.sessions[e.SessionID]
	if s == nil {
		return
	}
	delete(b.sessions, s.id)
	if s.id == s.tab.session {
		s.tab.journal.Lose(browser.ErrClosed)
	}
}

func (s *session) handle(e browser.Event) {
	t := s.tab
	switch e.Method {
	case network.RequestWillBeSent.Method:
		browser.Handle(e, s.requested)
	case network.ResponseReceived.Method:
		browser.Handle(e, s.answered)
	case network.LoadingFailed.Method:
		browser.Handle(e, s.failed)
	case network.LoadingFinished.Method, network.WebSocketHandshakeResponseReceived.Method:
		browser.Handle(e, func(e network.EventLoadingFinished) {
			t.journal.End(string(e.RequestID), browser.Succeeded, "")
		})
	case network.WebSocketCreated.Method:
		browser.Handle(e, func(e network.EventWebSocketCreated) {
			t.journal.Request(string(e.RequestID), browser.Request{URL: e.URL, At: time.Now()})
		})
	case network.WebSocketFrameError.Method:
		browser.Handle(e, func(e network.EventWebSocketFrameError) {
			t.journal.End(string(e.RequestID), browser.Failed, e.ErrorMessage)
		})
	case page.FrameRequestedNavigation.Method:
		browser.Handle(e, func(e page.EventFrameRequestedNavigation) {
			if e.FrameID == t.frame {
				t.journal.Leaving()
			}
		})
	case page.FrameNavigated.Method:
		browser.Handle(e, s.navigated)
	case page.JavascriptDialogOpening.Method:
		send(t.browser.conn, s.id, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	case runtime.ConsoleAPICalled.Method:
		browser.Handle(e, t.logged)
	case runtime.ExceptionThrown.Method:
		browser.Handle(e, func(e runtime.EventExceptionThrown) {
			t.journal.ConsoleError(describeException(e.ExceptionDetails))
		})
	case log.EntryAdded.Method:
		browser.Handle(e, t.loggedByBrowser)
	case inspector.TargetCrashed.Method:
		if s.id == t.session {
			t.journal.Lose(browser.ErrCrashed)
		}
	}
}

func (s *session) requested(e network.EventRequestWillBeSent) {
	s.tab.journal.Request(string(e.RequestID), browser.Request{
		URL: e.Request.URL, Method: e.Request.Method, Kind: s.kindOf(e), At: time.UnixMicro(int64(e.WallTime * 1e6)),
		Relayed: s.kind == "service_worker",
	})
}

func (s *session) kindOf(e network.EventRequestWillBeSent) browser.Kind {
	switch e.Type {
	case network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeStylesheet:
		return browser.Decoration
	case network.ResourceTypePing, network.ResourceTypeCSPViolationReport, network.ResourceTypePreflight,
		network.ResourceTypeManifest, network.ResourceTypePrefetch:
		return browser.Decoration // no script sees their answers
	case network.ResourceTypeDocument:
		if e.FrameID == s.tab.frame {
			return browser.Decoration // the tab is lost if it fails
		}
	case network.ResourceTypeScript:
		if e.Initiator.Type == network.InitiatorTypeParser && !browser.SameOrigin(e.Request.URL, e.DocumentURL) {
			return browser.Script
		}
		return browser.Code
	case network.ResourceTypeOther:
		// In a worker that is importScripts. In a page it is an icon, or a preload.
		if strings.HasSuffix(s.kind, "worker") {
			return browser.Code
		} else if !e.Request.IsLinkPreload {
			return browser.Decoration
		}
	}
	return browser.Data
}

func (s *session) answered(e network.EventResponseReceived) {
	t := s.tab
	t.journal.Response(string(e.RequestID), int(e.Response.Status), e.Response.MimeType)
	if string(e.RequestID) == s.script { // a worker that is busy from its start never tells that it has ended
		t.journal.End(s.script, browser.Succeeded, "")
	}
	if e.FrameID == t.frame && e.Type == network.ResourceTypeDocument && e.Response.Status >= http.StatusBadRequest {
		t.journal.Lose(browser.ErrNotLoaded(e.Response.URL, fmt.Sprint("status ", e.Response.Status)))
	}
}

func (s *session) failed(e network.EventLoadingFailed) {
	state := browser.Failed
	if s.kind == "service_worker" && e.ErrorText == "net::ERR_INSECURE_RESPONSE" {
		state = browser.Dropped // the browser refuses a service worker whose scope is too wide
	} else if e.ErrorText == "net::ERR_ABORTED" {
		state = browser.Cancelled
	}
	if e.Type == network.ResourceTypeDocument {
		s.tab.lastFailure = e.ErrorText
	}
	s.tab.journal.End(string(e.RequestID), state, e.ErrorText)
}

func (s *session) navigated(e page.EventFrameNavigated) {
	t := s.tab
	if e.Frame.ID != t.frame {
		return
	}
	if e.Frame.UnreachableURL != "" {
		t.journal.Lose(browser.ErrNotLoaded(e.Frame.UnreachableURL, t.lastFailure))
	}
	t.journal.NewDocument()
}

func (t *tab) logged(e runtime.EventConsoleAPICalled) {
	var words []string
	for _, arg := range e.Args {
		words = append(words, describe(arg))
	}
	text := strings.Join(words, " ")
	if e.Type == runtime.ConsoleAPICalledTypeError {
		t.journal.ConsoleError(text)
	} else {
		t.journal.Logged(text, time.UnixMicro(int64(e.Timestamp*1000)))
	}
}

func (t *tab) loggedByBrowser(e log.EventEntryAdded) {
	switch {
	case e.Entry.Level != log.EntryLevelError || browser.IsIcon(e.Entry.URL):
	case e.Entry.Source == log.EntrySourceNetwork:
		t.journal.ConsoleError(e.Entry.Text + " (" + e.Entry.URL + ")")
	default:
		t.journal.ConsoleError(e.Entry.Text)
	}
}

func describeException(e *runtime.ExceptionDetails) string {
	if e.Exception == nil {
		return e.Text
	}
	return e.Text + " " + describe(e.Exception)
}

func describe(value *runtime.RemoteObject) string {
	var text string
	_ = json.Unmarshal(value.Value, &text) // only a string has no description
	return cmp.Or(value.Description, text, string(value.Value))
}
