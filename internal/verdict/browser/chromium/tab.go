package chromium

import (
	"cmp"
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
	frame   cdp.FrameID // the top one
	session target.SessionID

	// Only the handler of events uses these.
	clock       clock
	lastFailure string // of a document
}

func (b *chromium) NewTab(ctx context.Context) (browser.Tab, error) {
	t := &tab{browser: b, journal: browser.NewJournal(b.conn.Context())}
	if err := t.open(ctx); err != nil {
		t.Close()
		return nil, fmt.Errorf("the browser did not open a tab: %w", err)
	}
	return t, nil
}

func (t *tab) open(ctx context.Context) error {
	b, conn := t.browser, t.browser.conn
	made, err := call(ctx, conn, "", target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return err
	}
	t.context = made.BrowserContextID
	opened, err := call(ctx, conn, "", target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: t.context})
	if err != nil {
		return err
	}
	attached, err := call(ctx, conn, "", target.AttachToTarget, target.AttachToTargetParams{TargetID: opened.TargetID, Flatten: new(true)})
	if err != nil {
		return err
	}
	t.frame, t.session = cdp.FrameID(opened.TargetID), attached.SessionID
	b.mu.Lock()
	b.contexts[t.context] = t
	b.watch(&session{id: t.session, tab: t, kind: "page"})
	b.mu.Unlock()

	send(conn, t.session, page.Enable, page.EnableParams{})
	send(conn, t.session, runtime.Enable, cdp.Empty{})
	send(conn, t.session, log.Enable, cdp.Empty{})
	send(conn, t.session, inspector.Enable, cdp.Empty{})
	_, err = call(ctx, conn, t.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: "(" + browser.SignalScript + ")()"})
	return err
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
	return call(ctx, t.browser.conn, t.session, command, params)
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	result, err := callPage(ctx, t, page.Navigate, page.NavigateParams{URL: url})
	if err == nil && result.ErrorText != "" {
		return cmp.Or(t.journal.Lost(), browser.ErrNotLoaded(url, result.ErrorText))
	}
	return err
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
