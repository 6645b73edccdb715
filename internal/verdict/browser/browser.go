// Package browser opens pages in headless Chrome, Chromium or Edge, and leaves
// neither a process nor a file behind.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/vivarium-tools/genindex/internal/verdict/child"
	"github.com/vivarium-tools/genindex/internal/verdict/owner"
)

const (
	// closeTime is what the browser gets to end by itself, before it is killed.
	closeTime = time.Second
	// maxTempDir leaves room for Chromium's socket, whose path may have about 100 bytes.
	maxTempDir = 24
)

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
	var process *exec.Cmd
	// chromedp adds --no-sandbox for root, and for nobody else.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.UserDataDir(filepath.Join(scratch, "profile")),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			process = cmd
			child.Detach(cmd)
		}),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-popup-blocking", false), // a popup's dialog would block the page
		// The first two are chromedp's own. With the others, each fresh context starts
		// renderers for an address bar and a next page, which nearly doubles its time.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"),
		chromedp.WindowSize(1280, 900),
		// What a killed browser leaves outside its profile lands here.
		chromedp.Env("TMPDIR="+scratch, "BREAKPAD_DUMP_LOCATION="+scratch),
	)
	allocator, kill := chromedp.NewExecAllocator(context.WithoutCancel(ctx), options...)
	browserCtx, cancel := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	b := &Browser{ctx: browserCtx, release: func() {
		kill()
		cancel()
		child.KillGroup(process)
		removeScratch(scratch)
	}}

	stop := context.AfterFunc(ctx, kill)
	_, err = chromedp.Targets(browserCtx)
	if !stop() {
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
	if runtime.GOOS == "linux" && len(parent) > maxTempDir {
		parent = "/tmp"
	}
	return owner.TempDir(parent)
}

// removeScratch outlasts a helper that writes with its last breath. What stays goes with a later run.
func removeScratch(dir string) {
	for pause := 10 * time.Millisecond; os.RemoveAll(dir) != nil && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
	}
}

// Close ends the browser, and waits until it is gone.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(b.ctx, closeTime)
	defer cancel()
	_ = chromedp.Cancel(ctx) // release kills one that has not ended
	b.release()
}
