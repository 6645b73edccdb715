// Package firefox drives headless Firefox by WebDriver BiDi, which it speaks itself.
package firefox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// preferences add to those that Firefox sets for automation by itself.
const preferences = `
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("dom.disable_open_during_load", true);
user_pref("dom.min_background_timeout_value", 0);
user_pref("dom.timeout.enable_budget_timer_throttling", false);
user_pref("browser.newtab.preload", false);
user_pref("browser.chrome.site_icons", false);
`

var listening = regexp.MustCompile(`WebDriver BiDi listening on (ws://\S+)\s`)

type firefox struct {
	process *browser.Process
	conn    *browser.Conn
	version string

	mu     sync.Mutex
	frames map[string]*tab // by the ID of a browsing context, at any depth
}

// Start starts the Firefox that is installed. The context bounds only the start.
func Start(ctx context.Context) (browser.Browser, error) {
	programs := browser.FindPrograms("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox",
		filepath.Join(os.Getenv("ProgramFiles"), `Mozilla Firefox\firefox.exe`))
	if programs == nil {
		return nil, browser.ErrNotInstalled("Firefox, such as Debian's firefox-esr")
	}
	p, err := browser.NewProcess(programs[0], profileParent())
	if err != nil {
		return nil, err
	}
	b := &firefox{process: p, frames: map[string]*tab{}}
	if err := b.connect(ctx); err != nil {
		return nil, p.StartError(err)
	}
	if err := b.openSession(ctx); err != nil {
		b.conn.Close()
		return nil, p.StartError(err)
	}
	return b, nil
}

// profileParent returns a directory that Firefox can read. Ubuntu's snap has a /tmp of its own.
func profileParent() string {
	home, _ := os.UserHomeDir() // without one, the snap does not run
	shared := filepath.Join(home, "snap/firefox/common")
	if os.Getenv("TMPDIR") == "" && browser.FindPrograms("/snap/bin/firefox") != nil &&
		os.MkdirAll(shared, 0o777) == nil {
		return shared
	}
	return os.TempDir()
}

func (b *firefox) connect(ctx context.Context) error {
	p := b.process
	p.UseOwnHome()
	p.Cmd.Args = append(p.Cmd.Args, "--headless", "--no-remote", "--profile", p.Dir, "--remote-debugging-port=0",
		"about:blank")
	p.Cmd.Env = append(p.Cmd.Env, "MOZ_CRASHREPORTER_DISABLE=1",
		// Without it, a release ignores the preference that turns its settings service off.
		"MOZ_REMOTE_SETTINGS_DEVTOOLS=1",
		fmt.Sprint("MOZ_HEADLESS_WIDTH=", browser.Width), fmt.Sprint("MOZ_HEADLESS_HEIGHT=", browser.Height))
	if err := os.WriteFile(filepath.Join(p.Dir, "user.js"), []byte(preferences), 0o666); err != nil {
		return err
	}
	if err := p.Start(); err != nil {
		return err
	}
	url, err := p.WaitToPrint(ctx, listening)
	if err != nil {
		return err
	}
	conn, _, err := websocket.Dial(ctx, url+"/session", nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return err
	}
	conn.SetReadLimit(-1) // an envelope or a screenshot is large
	b.conn = browser.NewConn(socket{conn})
	b.conn.Start(b.handle)
	return nil
}

func (b *firefox) openSession(ctx context.Context) error {
	var session struct {
		Capabilities struct {
			BrowserVersion string `json:"browserVersion"`
		} `json:"capabilities"`
	}
	wanted := jsontext.Value(`{"capabilities": {"alwaysMatch": {"unhandledPromptBehavior": {"default": "accept"}}}}`)
	if err := b.conn.Call(ctx, "", "session.new", wanted, &session); err != nil {
		return err
	}
	b.version = "Firefox " + session.Capabilities.BrowserVersion
	for _, script := range []string{browser.SignalScript, leavingScript} {
		b.conn.Send("", "script.addPreloadScript", struct {
			Function string `json:"functionDeclaration"`
		}{script})
	}
	return b.conn.Call(ctx, "", "session.subscribe", struct {
		Events []string `json:"events"`
	}{events}, nil)
}

func (b *firefox) Version() string { return b.version }

func (b *firefox) Ping(ctx context.Context) error {
	return b.conn.Call(ctx, "", "session.status", struct{}{}, nil)
}

// Close kills the browser at once: it has nothing to save.
func (b *firefox) Close() {
	b.conn.Close()
	b.process.Stop()
}

// A socket is a [browser.Transport].
type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}

func (s socket) Write(data []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, data)
}

func (s socket) Close() error { return s.conn.CloseNow() }
