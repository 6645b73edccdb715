package runner

import (
	"context"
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

func (r *Runner) startBrowser(ctx context.Context) (b browser.Browser, err error) {
	switch r.config.Browser {
	case "firefox":
		b, err = firefox.Start(ctx)
	case "webkit":
		b, err = webkit.Start(ctx)
	default:
		b, err = chromium.Start(ctx, r.config.Browser)
	}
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
