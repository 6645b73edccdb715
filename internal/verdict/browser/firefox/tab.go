package firefox

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// A tab is the one page of a user context of its own.
type tab struct {
	browser *firefox
	journal *browser.Journal
	user    userContext
	page    browsingContext
}

type userContext struct {
	ID string `json:"userContext"`
}

type browsingContext struct {
	ID string `json:"context"`
}

func (b *firefox) NewTab(ctx context.Context) (browser.Tab, error) {
	t := &tab{browser: b, journal: browser.NewJournal(b.conn.Context())}
	t.journal.SetBlind() // Firefox hides the requests of some workers, and those that CORS blocks
	err := t.call(ctx, "browser.createUserContext", struct{}{}, &t.user)
	if err == nil {
		err = t.call(ctx, "browsingContext.create", struct {
			Type string `json:"type"`
			User string `json:"userContext"`
		}{"window", t.user.ID}, &t.page) // a tab behind another would get no frames to draw
	}
	if err != nil {
		t.Close()
		return nil, browser.ErrNoTab(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frames[t.page.ID] = t
	return t, nil
}

func (t *tab) Journal() *browser.Journal { return t.journal }

func (t *tab) Close() {
	b := t.browser
	t.journal.Lose(browser.ErrClosed)
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.frames, func(_ string, owner *tab) bool { return owner == t })
	b.conn.Send("", "browser.removeUserContext", t.user)
}

// call gives up when the tab is lost.
func (t *tab) call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := t.journal.Bound(ctx)
	defer cancel()
	return t.browser.conn.Call(ctx, "", method, params, result)
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	err := t.call(ctx, "browsingContext.navigate", struct {
		Context string `json:"context"`
		URL     string `json:"url"`
		Wait    string `json:"wait"`
	}{t.page.ID, url, "none"}, nil)
	if err != nil {
		return cmp.Or(context.Cause(ctx), t.journal.Lost(), browser.ErrNotLoaded(url, err.Error()))
	}
	return nil
}

func (t *tab) Evaluate(ctx context.Context, expression string) (string, error) {
	var outcome struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception *struct {
			Text string `json:"text"`
		} `json:"exceptionDetails"`
	}
	err := t.call(ctx, "script.evaluate", struct {
		Expression string          `json:"expression"`
		Target     browsingContext `json:"target"`
		Await      bool            `json:"awaitPromise"`
	}{expression, t.page, false}, &outcome)
	if outcome.Exception != nil {
		return "", errors.New(outcome.Exception.Text)
	}
	return outcome.Result.Value, err
}

func (t *tab) Screenshot(ctx context.Context) ([]byte, error) {
	var picture struct {
		Data []byte `json:"data"`
	}
	err := t.call(ctx, "browsingContext.captureScreenshot", struct {
		Context string `json:"context"`
		Origin  string `json:"origin"`
	}{t.page.ID, "document"}, &picture)
	return picture.Data, err
}
