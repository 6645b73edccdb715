//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// Each page waits until all four have asked, and each container until all four
// have written, so none can end unless all run at once.
func TestFourContainersAndFourPagesAtOnce(t *testing.T) {
	t.Parallel()
	const each = 4
	var asked sync.WaitGroup
	asked.Add(each)
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Done()
		asked.Wait()
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}))
	defer gate.Close()
	script := fmt.Sprintf("localStorage[location.search] = 1; await fetch(%q + location.search); ", gate.URL)
	url := servePage(t, conforming(t,
		"const started", script+"const started",
		"{ sum }", "{ sum: localStorage.length }"))

	bin, meeting := t.TempDir(), t.TempDir()
	starts := filepath.Join(bin, "starts")
	confineBrowser(t, bin, "echo >>"+starts)
	r := runner.New(runner.Config{
		Engine:     "podman",
		Fixed:      engine.ExitCodes{1},
		EngineArgs: []string{"--volume", meeting + ":/meeting"},
		Browser:    filepath.Join(bin, "google-chrome"),
		Timeout:    3 * time.Minute,
	})
	defer r.Close()

	var targets []runner.Target
	for i := range each {
		script := fmt.Sprintf(`echo >/meeting/%d; until set -- /meeting/*; [ $# = %d ]; do sleep 0.1; done; %s`,
			i, each, []string{showsBug, showsFix}[i%2])
		targets = append(targets,
			runner.Target{Image: &runner.Image{Ref: image(t, script)}},
			runner.Target{Page: &runner.Page{URL: fmt.Sprint(url, "?", i)}})
	}
	var wg sync.WaitGroup
	for i, target := range targets {
		wg.Go(func() {
			want := contract.Reproduced
			if i%4 == 2 {
				want = contract.Unreproduced
			}
			series := r.Run(t.Context(), target)
			if series.Claim() != want {
				t.Errorf("%+v: got %+v; want %s", target, series.Outcome, want)
			} else if target.Page != nil {
				testkit.Equal(t, `{"sum":1}`, series.Page.OwnResult()) // it has seen no other page's storage
			}
		})
	}
	wg.Wait()
	testkit.Equal(t, "\n", testkit.Read(t, starts))
}
