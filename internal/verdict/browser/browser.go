// Package browser opens pages in headless Chromium or Chrome, and leaves
// neither a process nor a file behind.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// closeTime is what the browser gets to end by itself, before it is killed.
	closeTime = time.Second
	// maxTempDir leaves room for Chromium's socket, whose path may have about 100 bytes.
	maxTempDir = 50
)

// find returns the program at path or, if path is "", the first browser that is installed.
func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("no browser at %s: %w", path, errors.Unwrap(err))
		}
		return found, nil
	}
	candidates := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	switch runtime.GOOS {
	case "darwin":
		candidates = append(candidates, "/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
	case "windows":
		for _, dir := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			candidates = append(candidates, filepath.Join(os.Getenv(dir), `Google\Chrome\Application\chrome.exe`), filepath.Join(os.Getenv(dir), `Chromium\Application\chrome.exe`))
		}
	default:
		candidates = append(candidates, "/opt/google/chrome/chrome", "/snap/bin/chromium")
	}
	for _, c := range candidates {
		if found, err := exec.LookPath(c); err == nil {
			return found, nil
		}
	}
	return "", errors.New("no browser: install Chromium or Chrome, or name one with --browser")
}

// A Browser is a running one. It is safe for concurrent use.
type Browser struct {
	ctx     context.Context // chromedp's
	release func()
}

// Start starts the browser at path, or for "" the one that is installed. The context
// bounds only the start: the browser must outlive a time-out, to be closed in good order.
func Start(ctx context.Context, path string) (*Browser, error) {
	program, err := find(path)
	if err != nil {
		return nil, err
	}
	scratch, err := scratchDir()
	if err != nil {
		return nil, err
	}
	// chromedp adds --no-sandbox for root, and for nobody else.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-popup-blocking", false), // a popup's dialog would block the page
		chromedp.WindowSize(1280, 900),
		// What a killed browser leaves outside its profile lands here.
		chromedp.Env("TMPDIR="+scratch, "BREAKPAD_DUMP_LOCATION="+scratch),
	)
	allocator, kill := chromedp.NewExecAllocator(context.WithoutCancel(ctx), options...)
	browserCtx, cancel := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	b := &Browser{ctx: browserCtx, release: func() {
		kill()
		cancel()
		_ = os.RemoveAll(scratch) // nothing more can be done about it
	}}

	stop := context.AfterFunc(ctx, kill)
	if _, err = chromedp.Targets(browserCtx); !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		b.release()
		return nil, fmt.Errorf("the browser %s did not start: %w", program, err)
	}
	return b, nil
}

// Alive reports whether the browser still runs.
func (b *Browser) Alive() bool { return b.ctx.Err() == nil }

func scratchDir() (string, error) {
	parent := os.TempDir()
	if runtime.GOOS == "linux" && len(parent) > maxTempDir-len("/verdict-0123456789") {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "verdict-")
}

// Close ends the browser, and waits until it is gone.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(b.ctx, closeTime)
	defer cancel()
	_ = chromedp.Cancel(ctx) // release kills one that has not ended
	b.release()
}
