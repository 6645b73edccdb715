// Package runner runs reproductions: a target goes in, and a series of runs comes out.
package runner

import (
	"context"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
)

// A Config holds what all targets of a runner share.
type Config struct {
	Engine      string // its name, or "" for the first that answers
	Pull        string // the engine's --pull, or "" for its default
	EngineArgs  []string
	Fixed       engine.ExitCodes
	Browser     string        // "firefox", "webkit", the path of a Chromium, or "" for the one that is installed
	AllowFailed []string      // patterns for the URLs that any page may ask for in vain
	Timeout     time.Duration // for each build, run and push
	Confirm     int           // how many times in a row an "unreproduced" that was not expected must come
	Retries     int           // more tries after no verdict

	// Any of these may be nil.
	Progress    func(string)                                   // is told what is about to take time
	Warn        func(string)                                   // is told each of the engine's own warnings, once
	OpenEngine  func(context.Context) (engine.Engine, error)   // in place of the one that Engine names
	OpenBrowser func(context.Context) (browser.Browser, error) // in place of the one that Browser names
}

// ErrTimeout is the cause with which work ends when the time is up.
func (c Config) ErrTimeout() finding.Failure {
	return finding.Failure{Cause: "timed out after " + c.Timeout.String(), Cure: "raise --timeout if it needs longer"}
}

// WithTimeout returns a context that ends when the time for one step is up.
func (c Config) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.Timeout, c.ErrTimeout())
}

// A Runner is safe for concurrent use. It looks for an engine, and starts a
// browser, only once a target needs one.
type Runner struct {
	Config   Config
	engine   *shared[engine.Engine]
	browsers browserPool

	mu             sync.Mutex
	browserVersion string
	hasTrials      bool
	keptImages     []string
	warned         map[string]bool
}

// New returns a runner, which must be closed.
func New(config Config) *Runner {
	if config.Progress == nil {
		config.Progress = func(string) {}
	}
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	if config.OpenEngine == nil {
		config.OpenEngine = func(ctx context.Context) (engine.Engine, error) { return engine.Open(ctx, config.Engine) }
	}
	if config.OpenBrowser == nil {
		config.OpenBrowser = func(ctx context.Context) (browser.Browser, error) { return start(ctx, config.Browser) }
	}
	return &Runner{Config: config, engine: newShared[engine.Engine](), warned: map[string]bool{}}
}

// Versions names the browser and the engine that have been used, or gives "". No run may be under way.
func (r *Runner) Versions() (browser, engine string) {
	if r.engine.value != nil {
		engine = r.engine.value.Version()
	}
	return r.browserVersion, engine
}

// Close ends the browsers, and removes the images that were kept and those of trials. No run may be under way.
func (r *Runner) Close() {
	r.browsers.close()
	for _, ref := range r.keptImages {
		r.engine.value.Untag(context.Background(), ref)
	}
	if r.hasTrials {
		r.engine.value.RemoveTrials()
	}
}

// warnOnce passes on what the engine says of itself, which it repeats for every container.
func (r *Runner) warnOnce(warnings []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, warning := range warnings {
		if !r.warned[warning] {
			r.warned[warning] = true
			r.Config.Warn(warning)
		}
	}
}
