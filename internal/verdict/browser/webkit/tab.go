package webkit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// capabilities leave it to the driver to find MiniBrowser, and to start it with --automation. It then stores nothing.
const capabilities = `{"capabilities": {"alwaysMatch": {"pageLoadStrategy": "none", "unhandledPromptBehavior": ` +
	`"accept", "timeouts": {"script": null}}}}`

// A tab is a driver with its one session.
type tab struct {
	process *browser.Process
	journal *browser.Journal
	url     string // of the driver, and then of the session
}

func (b *webKit) NewTab(ctx context.Context) (browser.Tab, error) {
	p, err := browser.NewProcess(b.driver, os.TempDir())
	if err != nil {
		return nil, err
	}
	p.UseOwnHome()
	p.Cmd.Env = append(p.Cmd.Env, b.env...)
	p.Cmd.Env = append(p.Cmd.Env, "NO_AT_BRIDGE=1",
		// The driver would ask a proxy for its own browser.
		"no_proxy=127.0.0.1,localhost,"+cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")))
	// WebKit knows that the locale "C" names no language, but would give pages the language "C" for "C.UTF-8".
	if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")), "C.") {
		p.Cmd.Env = append(p.Cmd.Env, "LC_ALL=C")
	}
	t := &tab{process: p, journal: browser.NewJournal(b.ctx)}
	t.journal.SetBlind()
	version, err := t.open(ctx)
	if err != nil {
		return nil, p.StartError(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.version = version
	return t, nil
}

func (t *tab) open(ctx context.Context) (version string, err error) {
	// The driver cannot choose a port and say which.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	free.Close()
	t.url = "http://" + free.Addr().String()
	t.process.Cmd.Args = append(t.process.Cmd.Args, "--host=127.0.0.1",
		fmt.Sprint("--port=", free.Addr().(*net.TCPAddr).Port))
	if err := t.process.Start(); err != nil {
		return "", err
	}
	if err := t.process.WaitUntil(ctx, func() bool { return t.call(ctx, "/status", nil, nil) == nil }); err != nil {
		return "", err
	}
	var session struct {
		ID           string `json:"sessionId"`
		Capabilities struct {
			BrowserVersion string `json:"browserVersion"`
		} `json:"capabilities"`
	}
	err = t.call(ctx, "/session", jsontext.Value(capabilities), &session)
	t.url += "/session/" + session.ID
	return session.Capabilities.BrowserVersion, err
}

// call posts the parameters of a command, or gets one that has none, and stores its value unless result is nil.
func (t *tab) call(ctx context.Context, command string, params, result any) error {
	ctx, cancel := t.journal.Bound(ctx)
	defer cancel()
	method, body := http.MethodGet, new(bytes.Buffer)
	if params != nil {
		method = http.MethodPost
		if err := json.MarshalWrite(body, params); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, t.url+command, body)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()

	var fault struct {
		Code    string `json:"error"`
		Message string `json:"message"`
	}
	if response.StatusCode != http.StatusOK {
		result = &fault
	}
	err = json.UnmarshalRead(response.Body, &struct {
		Value any `json:"value"`
	}{result}, jsontext.AllowInvalidUTF8(true))
	if fault.Code == "invalid session id" {
		t.journal.Lose(browser.ErrCrashed)
	}
	if fault.Code != "" {
		return errors.New(cmp.Or(fault.Message, fault.Code))
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (t *tab) Journal() *browser.Journal { return t.journal }

func (t *tab) Close() {
	t.journal.Lose(browser.ErrClosed)
	t.process.Stop()
}

func (t *tab) Navigate(ctx context.Context, url string) error {
	if err := probe(ctx, url); err != nil {
		return err
	}
	return t.call(ctx, "/url", struct {
		URL string `json:"url"`
	}{url}, nil)
}

// probe asks for a page once, since WebDriver does not tell its status.
func probe(ctx context.Context, url string) error {
	if !address.IsWeb(url) {
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), browser.ErrNotLoaded(url, errors.Unwrap(err).Error()))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return browser.ErrNotLoaded(url, fmt.Sprint("status ", response.StatusCode))
	}
	return nil
}

func (t *tab) Evaluate(ctx context.Context, expression string) (text string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go t.acceptDialogs(ctx)
	err = t.call(ctx, "/execute/sync", struct {
		Script string   `json:"script"`
		Args   []string `json:"args"`
	}{Script: "return (" + expression + ")"}, &text)
	return text, err
}

// acceptDialogs goes on until ctx ends. The driver accepts a dialog only before
// a command, so one that opens during a command would hold that up for ever.
func (t *tab) acceptDialogs(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(500 * time.Millisecond):
			_ = t.call(ctx, "/alert/accept", struct{}{}, nil) // most often there is none
		}
	}
}

func (t *tab) Screenshot(ctx context.Context) (picture []byte, err error) {
	err = t.call(ctx, "/screenshot", nil, &picture)
	return picture, err
}
