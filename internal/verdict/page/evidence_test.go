package page

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

const cdn = "https://cdn.example/"

// traffic plays events into a journal, and returns the requests from before the verdict.
// An event is a verb and, for a request, its path and perhaps a status. A path may end in #N to be asked for again.
func traffic(t *testing.T, events string) []browser.Request {
	t.Helper()
	j, now := browser.NewJournal(t.Context()), time.Unix(0, 0)
	kinds := map[string]browser.Kind{
		"fetch": browser.Data, "head": browser.Data, "relay": browser.Data, "image": browser.Decoration,
	}
	ends := map[string]browser.State{
		"done": browser.Succeeded, "fail": browser.Failed, "cancel": browser.Cancelled, "refuse": browser.Dropped,
	}
	for event := range strings.SplitSeq(events, "; ") {
		var verb, id string
		var status int
		_, _ = fmt.Sscan(event, &verb, &id, &status) // most have fewer words
		now = now.Add(time.Second)
		path, _, _ := strings.Cut(id, "#")
		switch verb {
		case "fetch", "head", "relay", "image":
			j.Request(id, browser.Request{
				URL: cdn + path, Method: strings.ToUpper(verb), Kind: kinds[verb], At: now, Relayed: verb == "relay",
			})
		case "overtaken":
			j.Request(id, browser.Request{URL: cdn + path, At: time.Unix(0, 0)})
		case "answer":
			j.Response(id, status, "")
		case "leave":
			j.Leaving()
		case "reload":
			j.NewDocument()
		case "verdict":
			j.Logged(browser.SignalPrefix+"settled", now)
		default:
			j.End(id, ends[verb], "reset")
		}
	}
	return j.Events().RequestsBefore(j.Events().Verdict)
}

func TestEveryRequestBeforeAFixMustSucceed(t *testing.T) {
	for events, want := range map[string]string{
		"fetch a; answer a 200; done a; verdict":                         "",
		"fetch a; verdict; answer a 200; done a":                         "",
		"verdict; fetch a; answer a 404":                                 "",
		"image a; fail a; fetch b.js.map; fetch favicon.ico; verdict":    "",
		"image a; relay a#2; fail a#2; verdict":                          "",
		"head a; answer a 200; cancel a; verdict":                        "",
		"fetch a; answer a 204; cancel a; verdict":                       "",
		"fetch preloaded; relay preloaded#2; verdict":                    "",
		"fetch a; refuse a; verdict":                                     "",
		"fetch a; fetch b; leave; cancel a; reload; verdict":             "",
		"fetch a; fail a; fetch a#2; done a#2; verdict":                  "",
		"fetch a; relay a#2; fail a#2; done a; verdict":                  "",
		"fetch allowed?x=1; fail allowed?x=1; verdict":                   "",
		"fetch a?secret; answer a?secret 404; done a?secret; verdict":    "a (status 404)",
		"fetch a; fail a; fetch a#2; fail a#2; verdict":                  "a (reset)",
		"fetch a; cancel a; verdict":                                     "a (cancelled)",
		"fetch a; verdict":                                               "a (still open)",
		"fetch a; answer a 200; verdict":                                 "a (still open)",
		"fetch a; verdict; fail a":                                       "a (reset)",
		"verdict; overtaken a":                                           "a (still open)",
		"fetch preloaded; fail preloaded; verdict":                       "preloaded (reset)",
		"fetch preloaded; fetch preloaded#2; verdict":                    "preloaded (still open)",
		"fetch a; cancel a; leave; reload; verdict":                      "a (cancelled)",
		"fetch a; leave; cancel a; verdict":                              "a (cancelled)",
		"fetch a; done a; fetch a#2; fail a#2; verdict":                  "a (reset)",
		"fetch a; fail a; verdict; fetch a#2; done a#2":                  "a (reset)",
		"fetch a; relay a#2; done a#2; fail a; verdict":                  "a (reset)",
		"verdict; leave; reload; fetch a; fail a; fetch b; done b":       "a (reset)",
		"fetch a; fetch b; fetch c; fetch d; fail b; cancel c; fetch e#": "a (still open)",
	} {
		e := evidence{requests: traffic(t, events), preloads: []string{cdn + "preloaded"}, allowed: []string{"allowed"}}
		got := strings.ReplaceAll(fmt.Sprint(e.checkFix()), cdn, "")
		if want == "" && got != "<nil>" || want != "" && !strings.HasPrefix(got, want+" did not load") {
			t.Errorf("%s: got %s, want %q", events, got, want)
		}
	}
}

// published returns the report of a page that conforms, with the given result.
func published(t *testing.T, result string) Report {
	t.Helper()
	word := new("unreproduced")
	report := reading{Meta: new("v1"), HasElement: true, Shown: word, Global: word, Outline: `{"contract": "v1",
		"bug": {"project": "a", "issue": 1, "upstream_url": "https://example.com/"}, "result": ` + result + `,
		"runtime": {"name": "a", "version": "1", "extras": {}},
		"timing": {"started_at": "2026-01-31T12:00:00Z", "finished_at": "2026-01-31T12:00:00Z", "duration_ms": 0}}`,
	}.judge("", Identity{})
	testkit.Equal(t, nil, report.Problems)
	return report
}

func TestAnErrorInTheEnvelopeIsNoFix(t *testing.T) {
	for result, want := range map[string]string{
		`{}`: "<nil>",
		`{"error": null, "baseline": {"error": ""}}`: "<nil>",
		`{"error": "expected:\nno wheel"}`:           "<nil>",
		`{"fix_error": "no guest"}`:                  "<nil>",
		`{"error": "BadZipFile"}`:                    `result.error: BadZipFile`,
		`{"baseline": {"error": "no lark"}}`:         `result.baseline.error: no lark`,
		`{"baseline_error": "no guest"}`:             `result.baseline_error: no guest`,
		`{"error": "https://me:pw@a.example/b?key"}`: `result.error: https://a.example/b`,
	} {
		e := evidence{reported: published(t, result).errors, allowed: []string{"expected:*"}}
		testkit.Contains(t, fmt.Sprint(e.checkFix()), want)
	}
}

func TestFixCandidate(t *testing.T) {
	const fixed = `"fix_candidate": {"verdict": "unreproduced"`
	for _, c := range []struct {
		result, events string
		verdict        contract.Verdict
		cause          string
	}{
		{fixed + `, "error": null}, "error": "the baseline's"`, "verdict", contract.Unreproduced, "<nil>"},
		{fixed + `, "error": "BadZipFile"}`, "verdict", "", `result.fix_candidate.error: BadZipFile`},
		{fixed + `}, "fix_error": "no guest"`, "verdict", "", `result.fix_error: no guest`},
		{fixed + `}`, "fetch a.whl", "", "a.whl (still open)"},
		{`"fix_candidate": {"verdict": "reproduced", "error": "the bug"}`, "fetch a", contract.Reproduced, "<nil>"},
		{`"fix_candidate": {"verdict": "reproduced"}`, "fetch a; fail a", "", "a (reset)"},
		{`"fix_candidate": {"reproduced": false, "corrected": true}`, "verdict", contract.Unreproduced, "<nil>"},
		{`"fix_candidate": {"reproduced": true, "corrected": false}`, "verdict", contract.Reproduced, "<nil>"},
		{`"fix_candidate": {"reproduced": false, "corrected": false}`, "verdict", "", "exactly one of"},
		{`"fix_candidate": {"verdict": "pass"}`, "verdict", "", `found "pass"`},
	} {
		report := published(t, "{"+c.result+"}")
		seen := evidence{reported: report.candidateErrors, requests: traffic(t, c.events)}
		verdict, err := seen.judgeCandidate(report.fixCandidate)
		testkit.Equal(t, c.verdict, verdict)
		testkit.Contains(t, fmt.Sprint(err), c.cause)
	}
}

func TestTimeline(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	line := Timeline{Opened: at(10), Settled: at(20), Asked: []string{"known"}}
	testkit.Equal(t, []bool{false, true, false, true, true}, []bool{
		line.IsBeforeVerdict("known", at(5)), line.IsBeforeVerdict("a", at(15)), line.IsBeforeVerdict("a", at(25)),
		line.IsBeforeVerdict("known", at(25)), Timeline{}.IsBeforeVerdict("a", at(25)),
	})
}

func TestPatternFitsTheWholeTextOrItsEndFromASlash(t *testing.T) {
	for pattern, want := range map[string]bool{
		"data.json": true, "/x/data.json": true, "*a.json": true, "https://example.com/*": true,
		"a.json": false, "data": false, "data.jso.": false,
	} {
		testkit.Equal(t, want, IsAllowed("https://example.com/x/data.json", []string{pattern}))
	}
}
