package chromium

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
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
	// attached is closed once the frame and the session are known.
	attached chan struct{}

	// The browser's lock guards these.
	frame       cdp.FrameID // the top one
	session     target.SessionID
	lastFailure string // of a document
}

// NewTab opens a blank page. One that is opened at its URL may start to load before its events are asked for.
func (b *chromium) NewTab(ctx context.Context) (browser.Tab, error) {
	t := &tab{browser: b, journal: browser.NewJournal(b.conn.Context()), attached: make(chan struct{})}
	if err := t.open(ctx); err != nil {
		t.Close()
		return nil, browser.ErrNoTab(err)
	}
	return t, nil
}

func (t *tab) open(ctx context.Context) error {
	b := t.browser
	ctx, cancel := t.journal.Bound(ctx)
	defer cancel()
	made, err := call(ctx, b.conn, "", target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return err
	}
	b.mu.Lock()
	t.context = made.BrowserContextID
	b.contexts[t.context] = t
	b.mu.Unlock()
	blank := target.CreateTargetParams{URL: "about:blank", BrowserContextID: t.context}
	if _, err := call(ctx, b.conn, "", target.CreateTarget, blank); err != nil {
		return err
	}
	select {
	case <-t.attached:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	send(b.conn, t.session, page.Enable, page.EnableParams{})
	send(b.conn, t.session, inspector.Enable, cdp.Empty{})
	// The page answers in order, so all of the above is in force after this.
	_, err = callPage(ctx, t, page.AddScriptToEvaluateOnNewDocument, signalScript)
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
		t.journal.Lose(browser.ErrNotLoaded(url, result.ErrorText))
	}
	return cmp.Or(err, t.journal.Lost())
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
	result, err := callPage(ctx, t, page.CaptureScreenshot,
		page.CaptureScreenshotParams{CaptureBeyondViewport: new(true)})
	return result.Data, err
}
