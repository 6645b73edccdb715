package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// maxErrors bounds the console errors that are kept. The first ones explain the rest.
const maxErrors = 20

// A Tab shares no cookies, storage, cache or service worker with any other.
type Tab struct {
	ctx     context.Context // chromedp's
	release func()

	// lost ends, with the cause, once the tab can show no page.
	lost context.Context

	mu     sync.Mutex
	errors []string
	ledger ledger
}

// NewTab opens an empty tab, which must be closed. The context bounds only the opening.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	t := &Tab{ledger: ledger{open: map[network.RequestID]*network.EventRequestWillBeSent{}}}
	var cancel func()
	t.ctx, cancel = chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	t.release = sync.OnceFunc(cancel)
	stop := context.AfterFunc(ctx, t.release)
	// chromedp answers each new document with a call, while the events behind it wait
	// in a queue. If a page's logging fills that, the answer is never read. It
	// needs no document here. The domain CSS would bring DOM back.
	_, err := chromedp.Call(t.ctx, css.Disable, cdp.Empty{})
	if err == nil {
		_, err = chromedp.Call(t.ctx, dom.Disable, cdp.Empty{})
	}
	if err == nil {
		err = t.listen()
	}
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		t.release()
		return nil, fmt.Errorf("the browser did not open a tab: %w", err)
	}
	return t, nil
}

// Close closes the tab, and forgets all that its page has stored.
func (t *Tab) Close() { t.release() }

func (t *Tab) listen() error {
	var lose context.CancelCauseFunc
	t.lost, lose = context.WithCancelCause(context.Background())
	context.AfterFunc(t.ctx, func() { lose(errors.New("the browser has ended")) })

	messages := chromedp.Console(t.ctx)
	go func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			if (m.Type == chromedp.ConsoleError || m.IsException()) && !isIcon(m.URL) {
				t.note(m)
			}
		}
	}()

	top := string(chromedp.FromContext(t.ctx).Target.TargetID) // also the ID of its top frame
	var lastFailure string
	return chromedp.Listen(t.ctx, func(event any) {
		t.mu.Lock()
		t.ledger.note(event)
		t.mu.Unlock()
		switch e := event.(type) {
		case *page.EventJavascriptDialogOpening:
			// The page stands still until it is answered, and a listener may not wait.
			go chromedp.Call(t.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) //nolint:errcheck // it may be gone
		case *network.EventResponseReceived:
			if string(e.FrameID) == top && e.Type == network.ResourceTypeDocument && e.Response.Status >= 400 {
				lose(fmt.Errorf("the page did not load: %s has status %d", e.Response.URL, e.Response.Status))
			}
		case *network.EventLoadingFailed:
			lastFailure = e.ErrorText
		case *page.EventFrameNavigated:
			if e.Frame.ParentID == "" && e.Frame.UnreachableURL != "" {
				lose(fmt.Errorf("the page did not load: %s: %s", e.Frame.UnreachableURL, lastFailure))
			}
		case *inspector.EventTargetCrashed:
			lose(errors.New("the page has crashed"))
		}
	})
}

func (t *Tab) note(m chromedp.ConsoleMessage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.errors) < maxErrors {
		if m.Source == "network" {
			m.Text += " (" + m.URL + ")"
		}
		t.errors = append(t.errors, fmt.Sprintf("%.500s", m.Text))
	}
}

// ConsoleErrors returns the page's first errors and uncaught exceptions.
func (t *Tab) ConsoleErrors() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.errors)
}

// Traffic returns what the page has asked of the network so far.
func (t *Tab) Traffic() Traffic {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ledger.Traffic
}

// Lost returns why the tab can show no page, or nil.
func (t *Tab) Lost() error { return context.Cause(t.lost) }

// do runs f on a chromedp context that ends with ctx, or when the page is lost.
func do[T any](ctx context.Context, t *Tab, f func(context.Context) (T, error)) (T, error) {
	bounded, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	defer context.AfterFunc(t.lost, cancel)()
	result, err := f(bounded)
	return result, cmp.Or(context.Cause(ctx), t.Lost(), err)
}

// Navigate returns once url is the tab's document. It does not wait for the
// load event, which one slow image can put off for ever.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	result, err := do(ctx, t, func(ctx context.Context) (page.NavigateResult, error) {
		return chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: url})
	})
	if err == nil && result.ErrorText != "" {
		return fmt.Errorf("the page did not load: %s: %s", url, result.ErrorText)
	}
	return err
}

// Evaluate returns the value of a JavaScript expression in the page.
func Evaluate[T any](ctx context.Context, t *Tab, expression string) (T, error) {
	return do(ctx, t, func(ctx context.Context) (T, error) { return chromedp.Run(ctx, chromedp.Evaluate[T](expression)) })
}

// Screenshot returns the whole page as a PNG.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, error) {
	return do(ctx, t, func(ctx context.Context) ([]byte, error) { return chromedp.Run(ctx, chromedp.FullScreenshot(100)) })
}
