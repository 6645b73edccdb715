// Package browsertest has a browser that runs no script. A function plays each page.
package browsertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// A Page is what a tab shows at one time, in the terms in which package page reads it.
type Page struct {
	Loaded       bool   `json:"loaded"`
	Settled      bool   `json:"settled"`
	Meta         string `json:"meta,omitzero"`
	HasElement   bool   `json:"hasElement"`
	Shown        string `json:"shown,omitzero"`
	Global       string `json:"global,omitzero"`
	Message      string `json:"message"`
	Outline      string `json:"outline"`
	Envelope     string `json:"envelope"`
	IsFixPending bool   `json:"isFixPending"`
}

// Pending is a page that has loaded, and has not settled.
var Pending = Page{Loaded: true, Meta: "v1", HasElement: true, Shown: "pending", Message: "Running…"}

// Settled returns a page that keeps the contract, for an issue of a project. Its envelope has result, which is JSON.
func Settled(v contract.Verdict, project string, issue int, result string) Page {
	envelope := fmt.Sprintf(`{"contract": "v1", "result": %s,
		"bug": {"project": %q, "issue": %d, "upstream_url": "https://example.com/abacus/issues/42"},
		"runtime": {"name": "browser", "version": "x", "extras": {}},
		"timing": {"started_at": "2026-01-31T12:00:00Z", "finished_at": "2026-01-31T12:00:00Z", "duration_ms": 7}}`,
		result, project, issue)
	return Page{
		Loaded: true, Settled: true, Meta: "v1", HasElement: true, Shown: string(v), Global: string(v),
		Outline: envelope, Envelope: envelope,
	}
}

// A Browser is a [browser.Browser].
type Browser struct {
	// Play is called when a tab goes to its URL. What it has not shown when it returns, it may show later.
	Play    func(*Tab)
	IsBlind bool // as Firefox and WebKit are

	Starts   atomic.Int32
	IsSilent atomic.Bool // it answers no ping, until it is started again
}

// Always returns a browser in which every page keeps the contract, and gives one verdict.
func Always(v contract.Verdict) *Browser {
	return &Browser{Play: func(t *Tab) { t.Show(t.Own(v, "{}")) }}
}

// Open is for a runner's configuration.
func (b *Browser) Open(context.Context) (browser.Browser, error) {
	b.Starts.Add(1)
	b.IsSilent.Store(false)
	started := &started{browser: b}
	started.ctx, started.end = context.WithCancelCause(context.Background())
	return started, nil
}

type started struct {
	browser *Browser
	ctx     context.Context
	end     context.CancelCauseFunc
}

func (s *started) Version() string { return "Chrome 156" }
func (s *started) Close()          { s.end(browser.ErrEnded) }

func (s *started) Ping(context.Context) error {
	if s.browser.IsSilent.Load() {
		return errors.New("no answer")
	}
	return context.Cause(s.ctx)
}

func (s *started) NewTab(context.Context) (browser.Tab, error) {
	t := NewTab(s.ctx, s.browser.Play)
	if s.browser.IsBlind {
		t.journal.SetBlind()
	}
	return t, nil
}

// A Tab is a [browser.Tab].
type Tab struct {
	URL string

	play    func(*Tab)
	journal *browser.Journal
	page    atomic.Pointer[Page]
}

// NewTab returns one that is lost when ctx ends.
func NewTab(ctx context.Context, play func(*Tab)) *Tab {
	t := &Tab{play: play, journal: browser.NewJournal(ctx)}
	t.page.Store(&Pending)
	return t
}

var pageDir = regexp.MustCompile(`/repro/([^/]+)/(\d*)`)

// Own is [Settled] for the recipe whose page the tab's URL is.
func (t *Tab) Own(v contract.Verdict, result string) Page {
	m := pageDir.FindStringSubmatch(t.URL)
	if m == nil {
		return Settled(v, "none", 0, result)
	}
	issue, _ := strconv.Atoi(m[2]) // it may have none
	return Settled(v, m[1], issue, result)
}

// Show replaces what the tab shows, with the signals that a real page would give.
func (t *Tab) Show(p Page) {
	if old := t.page.Load(); p.Settled && p.Shown != old.Shown {
		t.Signal("settled")
		t.Signal("flushed settled")
	}
	t.ShowSilently(p)
}

// ShowSilently is [Tab.Show] for a test that gives the signals itself.
func (t *Tab) ShowSilently(p Page) { t.page.Store(&p) }

// Signal logs one as [browser.SignalScript] does.
func (t *Tab) Signal(text string) { t.journal.Logged(browser.SignalPrefix+text, time.Now()) }

// Fetch really asks for a file beside the page, as a request of a kind, and returns its content.
func (t *Tab) Fetch(kind browser.Kind, name string) string {
	url := t.URL + name
	t.journal.Request(url, browser.Request{URL: url, Kind: kind, At: time.Now()})
	response, err := http.Get(url)
	if err != nil {
		t.journal.End(url, browser.Failed, err.Error())
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // the test sees what is missing
	t.journal.Response(url, response.StatusCode, response.Header.Get("Content-Type"))
	t.journal.End(url, browser.Succeeded, "")
	return string(body)
}

// Navigate implements [browser.Tab].
func (t *Tab) Navigate(_ context.Context, url string) error {
	t.URL = url
	t.play(t)
	return t.journal.Lost()
}

// Evaluate implements [browser.Tab]. Whatever the expression, it returns what the tab shows.
func (t *Tab) Evaluate(context.Context, string) (string, error) {
	text, err := json.Marshal(t.page.Load())
	return string(text), err
}

// Screenshot implements [browser.Tab].
func (t *Tab) Screenshot(context.Context) ([]byte, error) { return []byte("a picture"), nil }

// Journal implements [browser.Tab].
func (t *Tab) Journal() *browser.Journal { return t.journal }

// Close implements [browser.Tab].
func (t *Tab) Close() { t.journal.Lose(browser.ErrClosed) }
