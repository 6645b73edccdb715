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
	"github.com/vivarium-tools/genindex/internal/verdict/browser/rpc"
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
	send(b.conn, s.id, network.Enable, network.EnableParams{MaxTotalBufferSize: noBodies, MaxResourceBufferSize: noBodies, MaxPostDataSize: new(int64(1))})
	send(b.conn, s.id, target.SetAutoAttach, autoAttach(target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"}}))
}

func (b *chromium) handle(e rpc.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := b.sessions[target.SessionID(e.Session)]
	switch {
	case e.Method == target.AttachedToTarget.Method:
		rpc.Handle(e, b.attached)
	case e.Method == target.DetachedFromTarget.Method:
		rpc.Handle(e, b.detached)
	case s != nil:
		s.handle(e)
	}
}

func (b *chromium) attached(e target.EventAttachedToTarget) {
	t := b.contexts[e.TargetInfo.BrowserContextID]
	if t != nil && t.session == "" && e.TargetInfo.Type == "page" {
		t.attach(e)
	} else if t != nil {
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
	s.tab.journal.Finished(s.script)
	s.tab.journal.Forget(func(owner string) bool { return strings.HasPrefix(owner, string(s.id)) })
}

func (s *session) handle(e rpc.Event) {
	t := s.tab
	switch e.Method {
	case network.RequestWillBeSent.Method:
		rpc.Handle(e, s.requested)
	case network.ResponseReceived.Method:
		rpc.Handle(e, t.answered)
	case network.LoadingFailed.Method:
		rpc.Handle(e, s.failed)
	case network.LoadingFinished.Method:
		rpc.Handle(e, t.finished)
	case page.FrameNavigated.Method:
		rpc.Handle(e, s.navigated)
	case page.JavascriptDialogOpening.Method:
		send(t.browser.conn, s.id, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	case runtime.ConsoleAPICalled.Method:
		rpc.Handle(e, t.logged)
	case runtime.ExceptionThrown.Method:
		rpc.Handle(e, func(e runtime.EventExceptionThrown) { t.journal.ConsoleError(describeException(e.ExceptionDetails)) })
	case log.EntryAdded.Method:
		rpc.Handle(e, t.loggedByBrowser)
	case inspector.TargetCrashed.Method:
		if s.id == t.session {
			t.journal.Lose(browser.ErrCrashed)
		}
	}
}

// A clock turns the times of network events, which count from the machine's start, into the time of day.
type clock struct{ offset float64 }

func (c clock) at(t cdp.MonotonicTime) time.Time {
	return time.UnixMicro(int64((float64(t) + c.offset) * 1e6))
}

func (s *session) requested(e network.EventRequestWillBeSent) {
	s.tab.clock.offset = float64(e.WallTime) - float64(e.Timestamp)
	s.tab.journal.Request(string(e.RequestID), browser.Request{
		URL: e.Request.URL, Kind: s.kindOf(e), At: s.tab.clock.at(e.Timestamp),
		Owner: string(s.id) + string(e.LoaderID), Relayed: s.kind == "service_worker",
	})
}

func (s *session) kindOf(e network.EventRequestWillBeSent) browser.Kind {
	switch e.Type {
	case network.ResourceTypeFetch, network.ResourceTypeXHR:
		return browser.Data
	case network.ResourceTypeScript:
		if e.Initiator.Type == network.InitiatorTypeParser && !browser.SameOrigin(e.Request.URL, e.DocumentURL) {
			return browser.Script
		}
		return browser.Code
	case network.ResourceTypeOther:
		// In a worker that is importScripts. In a page it is an icon.
		if strings.HasSuffix(s.kind, "worker") {
			return browser.Code
		}
	}
	return browser.Decoration
}

func (t *tab) answered(e network.EventResponseReceived) {
	t.journal.Response(string(e.RequestID), int(e.Response.Status), e.Response.MimeType, t.clock.at(e.Timestamp))
	if e.FrameID == t.frame && e.Type == network.ResourceTypeDocument && e.Response.Status >= http.StatusBadRequest {
		t.journal.Lose(browser.ErrNotLoaded(e.Response.URL, fmt.Sprint("status ", e.Response.Status)))
	}
}

func (t *tab) finished(e network.EventLoadingFinished) {
	t.journal.Finished(string(e.RequestID))
}

func (s *session) failed(e network.EventLoadingFailed) {
	t := s.tab
	if e.Type == network.ResourceTypeDocument {
		t.lastFailure = e.ErrorText
	}
	if e.Type == network.ResourceTypeDocument && !t.hasDocument { // as for a download, no error page may follow
		t.journal.Lose(browser.ErrNotLoaded(t.url, e.ErrorText))
	}
	// The browser refuses a service worker whose scope is too wide, but its download has not failed.
	isRefused := s.kind == "service_worker" && e.ErrorText == "net::ERR_INSECURE_RESPONSE"
	if e.Canceled || e.ErrorText == "net::ERR_ABORTED" || isRefused {
		t.journal.Finished(string(e.RequestID))
	} else {
		t.journal.Failed(string(e.RequestID), e.ErrorText, t.clock.at(e.Timestamp))
	}
}

func (s *session) navigated(e page.EventFrameNavigated) {
	t := s.tab
	if e.Frame.ID != t.frame {
		return
	}
	if e.Frame.UnreachableURL != "" {
		t.journal.Lose(browser.ErrNotLoaded(e.Frame.UnreachableURL, t.lastFailure))
	}
	if !t.hasDocument {
		t.hasDocument = true
		close(t.loaded)
	}
	t.journal.NewDocument()
	t.journal.Forget(func(owner string) bool {
		loader, isPage := strings.CutPrefix(owner, string(s.id))
		return isPage && loader != string(e.Frame.LoaderID)
	})
}

func (t *tab) logged(e runtime.EventConsoleAPICalled) {
	var words []string
	for _, arg := range e.Args {
		words = append(words, describe(arg))
	}
	text := strings.Join(words, " ")
	if e.Type == runtime.ConsoleAPICalledTypeError {
		t.journal.ConsoleError(text)
	} else if text == browser.Signal {
		t.journal.Settled(time.UnixMicro(int64(e.Timestamp * 1000)))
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
