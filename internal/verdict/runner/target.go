package runner

import (
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

// A Target is a reproduction to run. It has a Page or an Image.
type Target struct {
	Page  *Page
	Image *Image

	Expected contract.Verdict // unless this is "unreproduced", that word must be confirmed
	// IsEnough, if not nil, says in place of Expected when there have been enough runs.
	IsEnough func(outcome.Counts) bool

	ImageTag string // what the snapshot calls it; by default its URL or its reference
	// Release, if not empty, is the version that the recipe has been changed to run. The run must name it.
	Release string
}

// A Page is a reproduction that runs in a browser.
type Page struct {
	// It is either at a URL, or in a directory of a site that the runner serves.
	URL  string
	Site *serve.Site
	Dir  string

	Identity    page.Identity
	AllowFailed []string // beside those of the Config
	IsThorough  bool     // as in [page.Watch]
	// AwaitFixCandidate takes the verdict of the fixed package, which follows the page's own.
	AwaitFixCandidate bool
	// WantsScreenshot, if not nil, says whether to take one, given the run's claim.
	WantsScreenshot func(contract.Verdict) bool
}

// An Image is a reproduction that runs in a container.
type Image struct {
	// It is either a reference, or what to build.
	Ref   string
	Build *engine.Build

	IsPulled bool // the engine has just pulled Ref, and need not do so again
	IsReplay bool // it is of layer 3
	// Keep leaves what is built in place until the runner is closed, so that it can be pushed.
	Keep bool
}
