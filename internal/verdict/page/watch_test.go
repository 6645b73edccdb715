package page

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
)

// watchFor returns the watch of a page that a function plays. It has a minute.
func watchFor(t *testing.T, play func(*browsertest.Tab)) Watch {
	t.Helper()
	return Watch{
		Tab: browsertest.NewTab(t.Context(), play), URL: "https://example.com/repro/a/1/",
		Identity:    Identity{Project: "a", Issue: 1, Runtime: "browser"},
		AllowFailed: []string{"*expected*"},
		Deadline:    time.Now().Add(time.Minute), ErrTimeout: finding.Failure{Cause: "timed out"},
	}
}

// later calls f after a time, by the clock of the test.
func later(after time.Duration, f func()) { time.AfterFunc(after, f) }

func fixed(tab *browsertest.Tab) browsertest.Page { return tab.Own(contract.Unreproduced, "{}") }

func TestWatch(t *testing.T) {
	type result struct {
		Verdict  contract.Verdict
		Problems []string // their codes
		Took     time.Duration
	}
	edited := func(edit func(*browsertest.Page)) func(*browsertest.Tab) {
		return func(tab *browsertest.Tab) {
			p := fixed(tab)
			edit(&p)
			tab.Show(p)
		}
	}
	for name, c := range map[string]struct {
		play  func(*browsertest.Tab)
		want  result
		cause string
	}{
		"settles at once": {play: edited(func(*browsertest.Page) {}), want: result{Verdict: contract.Unreproduced}},
		"settles later": {
			play: func(tab *browsertest.Tab) { later(9*time.Second, func() { tab.Show(fixed(tab)) }) },
			want: result{Verdict: contract.Unreproduced, Took: 9 * time.Second},
		},
		"never settles": {
			play: func(*browsertest.Tab) {}, want: result{Took: time.Minute}, cause: "still pending, and timed out",
		},
		"gives up": {
			play: edited(func(p *browsertest.Page) { p.Outline = "" }),
			want: result{Took: grace}, cause: "with no envelope, so it did not run",
		},
		"has no meta tag": {
			play: edited(func(p *browsertest.Page) { p.Meta = "" }),
			want: result{Problems: []string{"meta-tag"}, Took: grace},
		},
		"has an old word": {
			play: edited(func(p *browsertest.Page) { p.Shown = "pass" }),
			want: result{Problems: []string{"verdict-element", "verdict-global"}, Took: grace},
		},
		"has an envelope that lacks a part": {
			play: edited(func(p *browsertest.Page) { p.Outline = strings.Replace(p.Outline, `"result": {},`, "", 1) }),
			want: result{Problems: []string{"envelope"}, Took: grace},
		},
		"is of another issue": {
			play: func(tab *browsertest.Tab) { tab.Show(browsertest.Settled(contract.Reproduced, "a", 2, "{}")) },
			want: result{Problems: []string{WrongRecipe}},
		},
		"has another runtime": {
			play: edited(func(p *browsertest.Page) { p.Outline = strings.Replace(p.Outline, "browser", "php", 1) }),
			want: result{Problems: []string{WrongRecipe}},
		},
		"lacks its code": {
			play: func(tab *browsertest.Tab) {
				tab.Journal().Request("1", browser.Request{URL: cdn + "a.mjs", Kind: browser.Code})
				tab.Journal().Response("1", 503, "")
			},
			want: result{Took: grace}, cause: "a.mjs (status 503) did not load",
		},
		"has a script that does not parse": {
			play: func(tab *browsertest.Tab) {
				tab.Journal().PageError(browser.PageError{Text: "Uncaught SyntaxError: missing )"})
			},
			want: result{Took: grace}, cause: "the page is still pending",
		},
		"crashes": {
			play: func(tab *browsertest.Tab) { later(time.Second, func() { tab.Journal().Lose(browser.ErrCrashed) }) },
			want: result{Took: time.Second}, cause: "the page has crashed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				report, err := watchFor(t, c.play).Run(t.Context())
				got := result{Took: time.Since(start).Round(time.Second)}
				if report.Verdict != nil {
					got.Verdict = *report.Verdict
				}
				for _, p := range report.Problems {
					got.Problems = append(got.Problems, p.Code)
				}
				testkit.Equal(t, c.want, got)
				testkit.Fails(t, err, c.cause)
			})
		})
	}
}

func TestBrowsersOwnErrorIsNoFix(t *testing.T) {
	// The signals of a page, in their order. Each is 10 ms after the one before.
	for signals, cause := range map[string]string{
		"threw Uncaught SyntaxError; settled; flushed settled":     "the browser reports: Uncaught SyntaxError",
		"refused " + cdn + "a.js?key; settled; flushed settled":    "the script " + cdn + "a.js was not run",
		"settled; rejected 1 Uncaught (in promise) x":              "Uncaught (in promise) x",
		"rejected 1 x; handled 1; settled; flushed settled":        "",
		"settled; flushed settled; rejected 1 x":                   "",
		"settled; threw x; flushed settled":                        "",
		"threw an expected error; settled; flushed settled":        "",
		"refused " + cdn + "expected.js; settled; flushed settled": "",
	} {
		t.Run(signals, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, err := watchFor(t, func(tab *browsertest.Tab) {
					for signal := range strings.SplitSeq(signals, "; ") {
						tab.Signal(signal)
						time.Sleep(10 * time.Millisecond)
					}
					tab.ShowSilently(fixed(tab))
				}).Run(t.Context())
				testkit.Fails(t, err, cause)
			})
		})
	}
}

func TestErrorDoesNotMatterToABugThatShows(t *testing.T) {
	report, err := watchFor(t, func(tab *browsertest.Tab) {
		tab.Signal("threw the bug itself")
		tab.Show(tab.Own(contract.Reproduced, "{}"))
	}).Run(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, contract.Reproduced, *report.Verdict)
}

func TestFixCandidateIsAwaited(t *testing.T) {
	for result, cause := range map[string]string{
		`{"fix_candidate": {"verdict": "unreproduced"}}`: "",
		`{"fix_error": "no guest"}`:                      "result.fix_error: no guest",
		`{}`:                                             "no verdict in result.fix_candidate, and timed out",
	} {
		synctest.Test(t, func(t *testing.T) {
			w := watchFor(t, func(tab *browsertest.Tab) {
				tab.Show(tab.Own(contract.Reproduced, "{}"))
				later(9*time.Second, func() { tab.Show(tab.Own(contract.Reproduced, result)) })
			})
			_, err := w.Run(t.Context())
			testkit.Must(t, err)
			verdict, err := w.AwaitFixCandidate(t.Context())
			testkit.Fails(t, err, cause)
			testkit.Equal(t, cause == "", verdict == contract.Unreproduced)
		})
	}
}

func TestThoroughWatchWantsThePaneOfTheFixFilled(t *testing.T) {
	for isPending, want := range map[bool]int{false: 0, true: 1} {
		synctest.Test(t, func(t *testing.T) {
			w := watchFor(t, func(tab *browsertest.Tab) {
				p := tab.Own(contract.Reproduced, "{}")
				p.IsFixPending = isPending
				tab.Show(p)
			})
			w.IsThorough = true
			report, err := w.Run(t.Context())
			testkit.Must(t, err)
			testkit.Equal(t, want, len(report.Problems))
		})
	}
}
