// Package chromium drives headless Chrome, Chromium or Edge by the DevTools protocol.
package chromium

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// flags leave on Chromium's guard against a flood of calls from one page, which would stall all others,
// and its blocking of popups, whose dialogs would stall the page itself.
var flags = []string{
	"--headless", "--remote-debugging-pipe", "--enable-automation", "--no-startup-window",
	fmt.Sprintf("--window-size=%d,%d", browser.Width, browser.Height),
	"--hide-scrollbars", "--mute-audio", "--force-color-profile=srgb",
	// Nothing but the pages goes to the network, or asks the user.
	"--no-first-run", "--no-default-browser-check",
	"--disable-background-networking", "--disable-component-update", "--disable-sync",
	"--disable-default-apps", "--disable-extensions", "--disable-breakpad",
	"--disable-client-side-phishing-detection", "--metrics-recording-only",
	"--password-store=basic", "--use-mock-keychain", "--disable-prompt-on-repost", "--disable-hang-monitor",
	// Every page runs as if it were in front.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
	"--edge-skip-compat-layer-relaunch", // or Edge may start itself again, without the pipe
	"--disable-dev-shm-usage",           // a container's is small
	// A sandboxed frame in a process of its own may run before its requests are watched. No page can
	// tell the rest: they start renderers and frames for an address bar and a next page, which doubles a page's time.
	"--disable-features=Translate,IsolateSandboxedIframes," +
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,RenderDocument",
}

// trialTime is what a headless shell gets to start, before a whole browser is tried.
const trialTime = 15 * time.Second

type chromium struct {
	process *browser.Process
	conn    *browser.Conn
	version string

	mu       sync.Mutex
	contexts map[cdp.BrowserContextID]*tab
	sessions map[target.SessionID]*session
}

// Start starts the browser at path, or for "" the one that is installed. The context bounds only the start.
func Start(ctx context.Context, path string) (browser.Browser, error) {
	programs, err := find(path)
	if err != nil {
		return nil, err
	}
	if len(programs) > 1 {
		trial, cancel := context.WithTimeout(ctx, trialTime)
		defer cancel()
		if b, err := start(trial, programs[0]); err == nil || ctx.Err() != nil {
			return b, err
		}
	}
	return start(ctx, programs[len(programs)-1])
}

func start(ctx context.Context, program string) (browser.Browser, error) {
	p, err := browser.NewProcess(program, os.TempDir())
	if err != nil {
		return nil, err
	}
	p.Cmd.Args = append(p.Cmd.Args, flags...)
	p.Cmd.Args = append(p.Cmd.Args, "--user-data-dir="+filepath.Join(p.Dir, "profile"))
	if os.Geteuid() == 0 {
		p.Cmd.Args = append(p.Cmd.Args, "--no-sandbox") // root cannot have it
	}
	// The path of its socket may have only about 100 bytes, so it is given a relative one.
	p.Cmd.Dir = p.Dir
	p.Cmd.Env = append(p.Cmd.Env, "BREAKPAD_DUMP_LOCATION="+p.Dir, "TMPDIR=.")
	pipe, err := startWithPipe(p)
	if err != nil {
		return nil, p.StartError(err)
	}
	b := &chromium{process: p, conn: browser.NewConn(pipe), contexts: map[cdp.BrowserContextID]*tab{},
		sessions: map[target.SessionID]*session{}}
	b.conn.Start(b.handle)

	// Pages, and these two kinds of worker, belong to a context and to no other page.
	send(b.conn, "", target.SetAutoAttach, autoAttach(target.Filter{
		{Type: "page"}, {Type: "service_worker"}, {Type: "shared_worker"},
	}))
	about, err := call(ctx, b.conn, "", cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		b.conn.Close()
		return nil, p.StartError(err)
	}
	b.version = strings.Replace(strings.TrimPrefix(about.Product, "Headless"), "/", " ", 1)
	return b, nil
}

func (b *chromium) Version() string { return b.version }

func (b *chromium) Ping(ctx context.Context) error {
	_, err := call(ctx, b.conn, "", cdpbrowser.GetVersion, cdp.Empty{})
	return err
}

// Close kills the browser at once: it has nothing to save.
func (b *chromium) Close() {
	b.conn.Close()
	b.process.Stop()
}

func call[P, R any](
	ctx context.Context, conn *browser.Conn, id target.SessionID, command cdp.Command[P, R], params P,
) (result R, err error) {
	err = conn.Call(ctx, string(id), command.Method, params, &result)
	return result, err
}

func send[P, R any](conn *browser.Conn, id target.SessionID, command cdp.Command[P, R], params P) {
	conn.Send(string(id), command.Method, params)
}

// autoAttach holds each new page, frame or worker still until its requests are watched.
func autoAttach(filter target.Filter) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter,
	}
}
