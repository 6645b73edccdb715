package browser

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestHowARequestEnds(t *testing.T) {
	for name, c := range map[string]struct {
		request  Request
		status   int
		mimeType string
		want     Request
	}{
		"found":     {Request{}, 200, "text/html", Request{State: Succeeded}},
		"not found": {Request{}, 404, "", Request{State: Failed, Reason: "status 404"}},
		"a script that is a page": {
			Request{Kind: Script}, 200, "text/html; charset=utf-8",
			Request{Kind: Script, State: Failed, Reason: "it is served as HTML"},
		},
		"WebAssembly that is a page": {
			Request{URL: "a.wasm?v=1"}, 200, "text/html",
			Request{Kind: Code, State: Failed, Reason: "it is served as HTML"},
		},
		"a source map": {Request{URL: "a.js.map"}, 200, "", Request{Kind: Decoration, State: Succeeded}},
		"the icon":     {Request{URL: "/favicon.ico"}, 200, "", Request{Kind: Decoration, State: Succeeded}},
	} {
		t.Run(name, func(t *testing.T) {
			j := NewJournal(t.Context())
			j.Request("1", c.request)
			j.Request("1", Request{URL: "where it is redirected"})
			j.Response("1", c.status, c.mimeType)
			j.End("1", Succeeded, "")
			c.want.URL = c.request.URL
			c.want.Status = c.status
			testkit.Equal(t, []Request{c.want}, j.Events().Requests, cmpopts.IgnoreUnexported(Request{}))
		})
	}
}

func texts(found []PageError) (all []string) {
	for _, e := range found {
		all = append(all, e.Text)
	}
	return all
}

func TestErrorsBeforeTheVerdict(t *testing.T) {
	j, verdict := NewJournal(t.Context()), time.Now().Add(-time.Minute)
	signal := func(text string, after time.Duration) { j.Logged(SignalPrefix+text, verdict.Add(after)) }
	ofWorker := func(text string, after time.Duration) {
		j.PageError(PageError{Text: text, At: verdict.Add(after), IsRejection: true, IsFromOtherThread: true})
	}
	j.OtherThread()
	j.Logged("threw what the page logs itself", verdict)
	signal("threw early", -time.Second)
	signal("rejected 1 handled in time", -time.Second)
	signal("settled", 0)
	signal("handled 1", 0)
	signal("rejected 2 reported late", time.Second)
	testkit.Equal(t, true, j.Events().MayGetErrorsBefore(j.Events().Verdict))
	signal("flushed settled", time.Second)
	testkit.Equal(t, false, j.Events().MayGetErrorsBefore(j.Events().Verdict))
	signal("rejected 3 afterwards", time.Second)
	signal("threw afterwards", time.Second)
	signal("refused https://me:secret@example.com/a.js", -time.Second)
	ofWorker("a worker's, just after", lateness/2)
	ofWorker("a worker's, long after", 2*lateness)

	events := j.Events()
	testkit.Equal(t, []string{
		"early", "reported late", "the script https://example.com/a.js was not run", "a worker's, just after",
	}, texts(events.ErrorsBefore(events.Verdict)))
}

func TestReloadForgetsOnlyWhatItHasCaused(t *testing.T) {
	j := NewJournal(t.Context())
	for _, id := range []string{"failed", "cancelled by the reload", "open"} {
		j.Request(id, Request{URL: id})
	}
	j.End("failed", Failed, "reset")
	j.PageError(PageError{Text: "before"})
	j.Logged(SignalPrefix+"settled", time.Now())
	j.Leaving()
	j.End("cancelled by the reload", Cancelled, "")
	j.PageError(PageError{Text: "while leaving"})
	j.NewDocument()

	events, states := j.Events(), map[string]State{}
	for _, r := range events.RequestsBefore(events.Verdict) {
		states[r.URL] = r.State
	}
	testkit.Equal(t, map[string]State{"failed": Failed, "cancelled by the reload": Dropped, "open": Dropped}, states)
	testkit.Equal(t, []string{"before"}, texts(events.Errors))
	testkit.Equal(t, time.Time{}, events.Verdict.At)
}

func TestJournalThatIsFullSaysThatItIsBlind(t *testing.T) {
	for name, flood := range map[string]func(*Journal, int){
		"errors":   func(j *Journal, _ int) { j.PageError(PageError{}) },
		"requests": func(j *Journal, i int) { j.Request(strconv.Itoa(i), Request{}) },
	} {
		t.Run(name, func(t *testing.T) {
			j := NewJournal(t.Context())
			for i := range maxRequests + 1 {
				flood(j, i)
				j.ConsoleError("an error")
			}
			testkit.Equal(t, true, j.Events().Blind)
			testkit.Equal(t, maxConsoleErrors, len(j.ConsoleErrors()))
		})
	}
}

func TestLostTabEndsWhatIsBoundToIt(t *testing.T) {
	j := NewJournal(t.Context())
	ctx, cancel := j.Bound(t.Context())
	defer cancel()
	j.Lose(ErrCrashed)
	j.Lose(ErrClosed)
	<-ctx.Done()
	testkit.Fails(t, context.Cause(ctx), ErrCrashed.Error())
}
