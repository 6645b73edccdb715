package chromium

import (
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

// watch asks for a session's requests and errors, and for its own frames and workers. The browser is locked.
func (b *chromium) watch(s *session) {
	b.sessions[s.id] = s
	noBodies := new(int64(0)) // they would be copied for a debugger to look at
	send(b.conn, s.id, network.Enable, network.EnableParams{
		MaxTotalBufferSize: noBodies, MaxResourceBufferSize: noBodies, MaxPostDataSize: new(int64(1)),
	})
	send(b.conn, s.id, target.SetAutoAttach, autoAttach(target.Filter{
		{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"},
	}))
	// A service worker can fail the page only by way of the page's own requests. Its errors are also
	// those of images and fonts, or of a registration that the page goes on without.
	if s.kind == "service_worker" {
		return
	}
	send(b.conn, s.id, runtime.Enable, cdp.Empty{})
	send(b.conn, s.id, log.Enable, cdp.Empty{})
	if s.kind == "iframe" {
		send(b.conn, s.id, page.Enable, page.EnableParams{})
		send(b.conn, s.id, page.AddScriptToEvaluateOnNewDocument, signalScript)
	}
	if !s.isTop() {
		s.tab.journal.OtherThread()
	}
}

// isTop reports whether the session is that of the tab's own page.
func (s *session) isTop() bool { return s.id == s.tab.session }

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
		t.frame = cdp.FrameID(e.TargetInfo.TargetID)
		t.session = e.SessionID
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
	if s.isTop() {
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
		browser.Handle(e, s.logged)
	case runtime.ExceptionThrown.Method:
		browser.Handle(e, s.threw)
	case runtime.ExceptionRevoked.Method:
		browser.Handle(e, func(e runtime.EventExceptionRevoked) { t.journal.Withdraw(s.errorID(e.ExceptionID)) })
	case log.EntryAdded.Method:
		browser.Handle(e, s.loggedByBrowser)
	case inspector.TargetCrashed.Method:
		if s.isTop() {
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
