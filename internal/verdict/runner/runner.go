// Package runner runs reproductions: a target goes in, and an outcome comes out.
package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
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
	Confirm     int           // how many times in a row an "unreproduced" that is news must come
	Retries     int           // more tries at a run with no verdict; those of the first run are left to the caller
	Progress    func(string)  // told what is about to take time; may be nil
}

// A Target is a reproduction to run: a page if it has a URL, else an image.
type Target struct {
	Expected contract.Verdict // unless this is "unreproduced", that verdict is news

	URL         string
	Identity    page.Identity
	AllowFailed []string // beside those of the Config
	IsThorough  bool     // as in [page.Watch]
	// AwaitFixCandidate takes the verdict of the fixed package, which follows the page's own.
	AwaitFixCandidate bool
	Screenshot        func(contract.Verdict) bool // says whether to take one, given any verdict; may be nil

	Image    string
	IsReplay bool   // it is of layer 3
	ImageTag string // what the snapshot calls the image, if not that
	// A Context with a Dockerfile is first built, and Image is then the name for the result, without a tag.
	engine.Context
	// IsReference keeps the image of a trial until the runner is closed, so that others can be told from it.
	IsReference bool
	NoCache     bool
	// Publish, if it has a name, says where the image that was built goes once it has given a verdict.
	Publish Publish
}

// A Publish names an image in a registry.
type Publish struct {
	Name   string   // without a tag
	Tags   []string // in the order of the pushes; with none, the snapshot has the local image's ID
	Labels []string // each is KEY=VALUE
	// Reuse, if not empty, is a published image that is run if the registry has it. Nothing is then built or pushed.
	Reuse string
}

// A Runner is safe for concurrent use. It looks for an engine, and starts a
// browser, only once a target needs one.
type Runner struct {
	config   Config
	engine   shared[engine.Client]
	browsers browserPool

	hasTrials      atomic.Bool
	browserVersion atomic.Pointer[string]
}

// New returns a runner, which must be closed.
func New(config Config) *Runner {
	if config.Progress == nil {
		config.Progress = func(string) {}
	}
	return &Runner{config: config, engine: newShared[engine.Client]()}
}

// Versions names the browser and the engine that have been used, or gives "". No run may be under way.
func (r *Runner) Versions() (browser, engine string) {
	if version := r.browserVersion.Load(); version != nil {
		browser = *version
	}
	return browser, r.engine.value.Version
}

// Close ends the browsers, and removes the images of trials. No run may be under way.
func (r *Runner) Close() {
	r.browsers.close()
	if r.hasTrials.Load() {
		r.engine.value.RemoveTrials()
	}
}

// Run runs a target as often as its verdict needs, and leaves nothing of it behind.
func (r *Runner) Run(ctx context.Context, t Target) (o Outcome) {
	if t.URL == "" {
		o = r.runImage(ctx, t)
	} else {
		o = r.config.series(ctx, t.Expected, func() Outcome { return r.runPage(ctx, t) })
	}
	if o.Unconfirmed() {
		o.Warnings = append(o.Warnings, o.Doubt)
	}
	// An interrupt may be why a run ended as it did, but cannot undo a push, or a part of one.
	if cause := context.Cause(ctx); cause != nil && !o.hasPushed {
		return o.unless(cause)
	}
	return o
}

// ErrTimeout is the cause with which work ends when the time is up.
func (c Config) ErrTimeout() finding.Failure {
	return finding.Failure{Cause: "timed out after " + c.Timeout.String(), Cure: "raise --timeout if it needs longer"}
}

// WithTimeout returns a context that ends when the time for one step is up.
func (c Config) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.Timeout, c.ErrTimeout())
}
