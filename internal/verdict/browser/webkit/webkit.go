// Package webkit drives WebKitGTK's MiniBrowser by classic W3C WebDriver.
//
// That protocol has one session for a driver, and no events. So each tab is a
// driver and a browser of its own, and no request of a page can be seen.
package webkit

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

type webKit struct {
	driver  string
	display *browser.Process // nil where the user's is used
	env     []string

	mu      sync.Mutex
	version string // known once a tab has been opened

	ctx context.Context // ends when the browser is closed
	end context.CancelCauseFunc
}

// Start finds the driver, and starts a virtual display, on which no other window can take the focus.
// Without Xvfb, the user's own display will do. The context bounds only the start.
func Start(ctx context.Context) (browser.Browser, error) {
	drivers := browser.FindPrograms("WebKitWebDriver")
	if drivers == nil {
		return nil, browser.ErrNotInstalled(
			"WebKitGTK with its WebKitWebDriver, from the package webkitgtk-webdriver or webkit2gtk-driver")
	}
	b := &webKit{driver: drivers[0]}
	b.ctx, b.end = context.WithCancelCause(context.Background())
	return b, b.startDisplay(ctx)
}

var displayNumber = regexp.MustCompile(`(?m)^(\d+)\n`)

func (b *webKit) startDisplay(ctx context.Context) error {
	servers := browser.FindPrograms("Xvfb")
	if servers == nil && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil
	} else if servers == nil {
		return finding.Failure{
			Cause: "WebKit needs a display, and there is none", Cure: "install Xvfb, such as Debian's xvfb",
		}
	}
	p, err := browser.NewProcess(servers[0], os.TempDir())
	if err != nil {
		return err
	}
	// It takes a display that is free, and has only an abstract socket, which leaves no file.
	p.Cmd.Args = append(p.Cmd.Args, "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-screen",
		"0", fmt.Sprintf("%dx%dx24", browser.Width, browser.Height))
	if err := p.Start(); err != nil {
		return p.StartError(err)
	}
	number, err := p.WaitToPrint(ctx, displayNumber)
	if err != nil {
		return p.StartError(err)
	}
	b.display = p
	b.env = []string{"DISPLAY=:" + number, "GDK_BACKEND=x11"}
	return nil
}

func (b *webKit) Version() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.TrimSpace("WebKitGTK " + b.version)
}

// Ping has nothing to ask: no tab can stall another.
func (b *webKit) Ping(context.Context) error { return context.Cause(b.ctx) }

func (b *webKit) Close() {
	b.end(browser.ErrEnded)
	if b.display != nil {
		b.display.Stop()
	}
}
