package chromium

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// A tab is the one page of a browser context of its own.
type tab struct {
	browser *chromium
	journal *browser.Journal
	context cdp.BrowserContextID
	loaded  chan struct{} // closed once the page has its first document

	// The browser's lock guards these.
	url         string
	frame       cdp.FrameID // the top one
	session     target.SessionID
	hasDocument bool
	clock       clock
	lastFailure string // of a document
}

// NewTab makes only the context. The page is made at its URL, since
// starting it blank would cost a sixth of a small page's time.
func (b *chromium) NewTab(ctx context.Context) (browser.Tab, error) {
	made, err := call(ctx, b.conn, "", target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, fmt.Errorf("the browser did not open a tab: %w", err)
	}
	return &tab{browser: b, journal: browser.NewJournal(b.conn.Context()), context: made.BrowserContextID, loaded: make(chan struct{})}, nil
}

// attach asks for the events of the tab's new page, which the browser holds still until then. The browser is locked.
func (t *tab) attach(e target.EventAttachedToTarget) {
	conn := t.browser.conn
	t.frame, t.session = cdp.FrameID(e.TargetInfo.TargetID), e.SessionID
	t.browser.watch(&session{id: t.session, tab: t, kind: "page"})
	send(conn, t.session, page.Enable, page.EnableParams{})
	send(conn, t.session, runtime.Enable, cdp.Empty{})
	send(conn, t.session, log.Enable, cdp.Empty{})
	send(conn, t.session, inspector.Enable, cdp.Empty{})
	send(conn, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: "(" + browser.SignalScript + ")()"})
}

func (t *tab) Journal() *browser.Journal { return t.journal }

func (t *tab) Close() {
	b := t.browser
	t.journal.Lose(browser.ErrClosed)
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.contexts, t.context)
	maps.DeleteFunc(b.sessions, func(_ target.SessionID, s *session) bool { return s.tab == t })
	send(b.conn, "", target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.context})
}

// callPage is call for the tab's page, and gives up when that is lost.
func callPage[P, R any](ctx context.Context, t *tab, command cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := t.journal.Bound(ctx)
	defer cancel()
	t.browser.mu.Lock()
	session := t.session
	t.browser.mu.Unlock()
	return call(ctx, t.browser.conn, session, command, params)
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	b := t.browser
	b.mu.Lock()
	b.contexts[t.context], t.url = t, url
	b.mu.Unlock()

	ctx, cancel := t.journal.Bound(ctx)
	defer cancel()
	if _, err := call(ctx, b.conn, "", target.CreateTarget, target.CreateTargetParams{URL: url, BrowserContextID: t.context}); err != nil {
		return err
	}
	select {
	case <-t.loaded:
		return t.journal.Lost()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t *tab) Evaluate(ctx context.Context, expression string) (text string, err error) {
	result, err := callPage(ctx, t, runtime.Evaluate, runtime.EvaluateParams{Expression: expression})
	switch {
	case err != nil:
		return "", err
	case result.ExceptionDetails != nil:
		return "", errors.New(describeException(result.ExceptionDetails))
	}
	err = json.Unmarshal(result.Result.Value, &text, jsontext.AllowInvalidUTF8(true))
	return text, err
}

func (t *tab) Screenshot(ctx context.Context) ([]byte, error) {
	result, err := callPage(ctx, t, page.CaptureScreenshot, page.CaptureScreenshotParams{CaptureBeyondViewport: new(true)})
	return result.Data, err
}
