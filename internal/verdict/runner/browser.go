package runner

import (
	"context"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/chromium"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/firefox"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/webkit"
)

const (
	pingInterval = 2 * time.Second
	// answerTime is what a browser gets to answer while its pages keep the machine busy.
	answerTime = 10 * time.Second
	// lastAnswerTime is what it gets once a page has failed, which may have been the browser's fault.
	lastAnswerTime = 3 * time.Second
)

// start starts the browser that --browser names.
func start(ctx context.Context, name string) (browser.Browser, error) {
	switch name {
	case "firefox":
		return firefox.Start(ctx)
	case "webkit":
		return webkit.Start(ctx)
	}
	return chromium.Start(ctx, name)
}

// openBrowser starts one, and keeps asking whether it still answers.
func (r *Runner) openBrowser(ctx context.Context) (browser.Browser, error) {
	b, err := r.Config.OpenBrowser(ctx)
	if err == nil {
		go closeWhenSilent(b)
	}
	return b, err
}

// closeWhenSilent returns once the browser is closed. Its pages then fail at once, and not at their time-outs.
func closeWhenSilent(b browser.Browser) {
	for answers(b, answerTime) {
		time.Sleep(pingInterval)
	}
	b.Close()
}

func answers(b browser.Browser, within time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), within)
	defer cancel()
	return b.Ping(ctx) == nil
}

// A browserPool holds the browsers that pages are opened in. Each starts once a page needs it.
type browserPool struct {
	mu        sync.Mutex
	all, free []*shared[browser.Browser]
}

// borrow returns a browser. If it is exclusive, nobody else gets that one until it is given back.
func (p *browserPool) borrow(exclusive bool) (slot *shared[browser.Browser], giveBack func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		p.free = append(p.free, newShared[browser.Browser]())
		p.all = append(p.all, p.free[0])
	}
	slot = p.free[0]
	if !exclusive {
		return slot, func() {}
	}
	p.free = p.free[1:]
	return slot, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.free = append(p.free, slot)
	}
}

func (p *browserPool) close() {
	for _, slot := range p.all {
		if slot.value != nil {
			slot.value.Close()
		}
	}
}
