// Package browser is what the judge of pages needs of any browser. The packages
// below it are the drivers, one for each protocol.
package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
)

// A Browser is a running one. It is safe for concurrent use.
type Browser interface {
	// NewTab opens an empty tab, which must be closed. The context bounds only the opening.
	NewTab(ctx context.Context) (Tab, error)
	// Ping returns an error unless the browser answers.
	Ping(ctx context.Context) error
	// Version returns its name and version, such as "Firefox 140.0".
	Version() string
	// Close ends it, and leaves neither a process nor a file behind. It may be called again.
	Close()
}

// A Tab shares no cookies, storage, caches or service workers with any other.
type Tab interface {
	// Navigate is called once, and returns when url is the tab's document. It does not wait for the
	// load event, which one slow image can put off for ever.
	Navigate(ctx context.Context, url string) error
	// Evaluate returns the value of a JavaScript expression in the page, which must be a string.
	Evaluate(ctx context.Context, expression string) (string, error)
	// Screenshot returns the page as a PNG.
	Screenshot(ctx context.Context) ([]byte, error)
	// Journal returns what has happened in the tab.
	Journal() *Journal
	// Close closes the tab, and forgets all that its page has stored.
	Close()
}

// The size of a window.
const (
	Width  = 1280
	Height = 900
)

// The reasons for which a tab of any browser can be lost.
var (
	ErrEnded   = errors.New("the browser has ended")
	ErrClosed  = errors.New("the tab has been closed")
	ErrCrashed = errors.New("the page has crashed")
)

// ErrNotLoaded says that the page at url did not load, and why.
func ErrNotLoaded(url, reason string) error {
	return fmt.Errorf("the page did not load: %s: %s", address.Public(url), reason)
}

// ErrNotInstalled says that there is no such browser, and what to install.
func ErrNotInstalled(install string) error {
	return finding.Failure{Cause: "no browser", Cure: "install " + install}
}

// ErrNoTab says why a browser did not open a tab.
func ErrNoTab(cause error) error { return finding.Prefixed("the browser did not open a tab: ", cause) }
