package serve

import (
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
)

// A Visit is the server for one run of a page. It notes what is missing, since no browser shows every 404.
type Visit struct {
	*Server
	top string // the URL of the site

	mu    sync.Mutex
	noted []answer
}

// maxNoted bounds the answers that a visit keeps.
const maxNoted = 200

// Start serves the site on a port of its own, until the visit is closed.
func (s Site) Start() (*Visit, error) {
	v := new(Visit)
	server, err := listen(0, func(w http.ResponseWriter, r *http.Request) {
		s.serve(w, r, v.note)
	})
	if err != nil {
		return nil, err
	}
	v.Server = server
	v.top = server.origin + s.Plan.URLs.Top().EscapedPath()
	return v, nil
}

func (v *Visit) note(a answer) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.noted) < maxNoted {
		v.noted = append(v.noted, a)
	}
}

func (v *Visit) answers() []answer {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.noted)
}

// URLOf returns that of a path from the top of the site.
func (v *Visit) URLOf(name string) string { return v.top + (&url.URL{Path: name}).EscapedPath() }

// WhyMissing says why there was no file for a URL, if it would have been a recipe's.
func (v *Visit) WhyMissing(url string) (finding.Failure, bool) {
	for _, a := range v.answers() {
		if a.url == url && a.missing != nil {
			return *a.missing, true
		}
	}
	return finding.Failure{}, false
}

// MissingBefore returns the recipes' files that a page has asked for in vain before its verdict, but for those allowed.
func (v *Visit) MissingBefore(timeline page.Timeline, allowed []string) (missing []finding.Failure) {
	isListed := map[string]bool{}
	for _, a := range v.answers() {
		counts := a.missing != nil && timeline.IsBeforeVerdict(a.url, a.at) && !page.IsAllowed(a.url, allowed)
		if counts && !isListed[a.url] {
			isListed[a.url] = true
			missing = append(missing, *a.missing)
		}
	}
	return missing
}

// Warnings returns what would differ on the real site, or is out of date. Each comes once.
func (v *Visit) Warnings() (warnings []string) {
	for _, a := range v.answers() {
		if a.warning != "" && !slices.Contains(warnings, a.warning) {
			warnings = append(warnings, a.warning)
		}
	}
	return warnings
}
