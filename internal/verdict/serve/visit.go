package serve

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// A Visit is the outcome of one page, with what the server has seen of it.
type Visit struct {
	runner.Outcome
	// Missing is for the recipes' files that it asked for in vain before its verdict, and may not do without.
	Missing  []finding.Failure
	SawEdits bool // it was served one of them
}

// maxNoted bounds the answers that a visit keeps.
const maxNoted = 200

// Visit serves the site on a port of its own, and has the page in one of its directories run as a target.
func (s Site) Visit(dir string, t runner.Target, run func(runner.Target) runner.Outcome) (v Visit) {
	var mu sync.Mutex
	var answers []answer
	server, err := listen(0, func(w http.ResponseWriter, r *http.Request) {
		at := time.Now()
		a := s.serve(w, r)
		a.url, a.at = "http://"+r.Host+r.URL.EscapedPath(), at
		mu.Lock()
		defer mu.Unlock()
		if a.isEdited || len(answers) < maxNoted && (a.missing != nil || a.warning != "") {
			answers = append(answers, a)
		}
	})
	if err != nil {
		return Visit{Outcome: runner.Outcome{Err: err, Report: new(page.Report)}}
	}
	defer server.Close()
	top := server.origin + s.Plan.URLs.Top().EscapedPath()
	t.URL = top + (&url.URL{Path: dir}).EscapedPath()
	v.Outcome = run(t)
	v.Report = cmp.Or(v.Report, new(page.Report))

	mu.Lock()
	defer mu.Unlock()
	missing := map[string]finding.Failure{} // by URL
	for _, a := range answers {
		v.SawEdits = v.SawEdits || a.isEdited
		if a.warning != "" && !slices.Contains(v.Warnings, a.warning) {
			v.Warnings = append(v.Warnings, a.warning)
		}
		// No browser shows every 404, but the server knows them all.
		_, isKnown := missing[a.url]
		counts := a.missing != nil && v.Report.Timeline.IsBeforeVerdict(a.url, a.at) &&
			!page.IsAllowed(a.url, t.AllowFailed)
		if counts && !isKnown {
			v.Missing, missing[a.url] = append(v.Missing, *a.missing), *a.missing
		}
	}
	if f, ok := errors.AsType[finding.Failure](v.Err); ok {
		f.Cause = strings.ReplaceAll(f.Cause, top, "")
		for _, failed := range slices.Backward(v.Report.FailedRequests) {
			if why, ok := missing[failed.URL]; ok { // the first file that the tree lacks is the likeliest cause
				f.Cause, f.Cure = why.Cause, why.Cure
			}
		}
		v.Err = f
	}
	return v
}
