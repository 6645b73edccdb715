package chromium

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
)

// This file reads the console of a page, a frame or a worker.

// signalScript tells the script that we hear of uncaught errors from the browser itself.
var signalScript = page.AddScriptToEvaluateOnNewDocumentParams{Source: "(" + browser.SignalScript + ")(true)"}

func (s *session) logged(e runtime.EventConsoleAPICalled) {
	var words []string
	for _, arg := range e.Args {
		words = append(words, describe(arg))
	}
	text := strings.Join(words, " ")
	if e.Type == runtime.ConsoleAPICalledTypeError {
		s.tab.journal.ConsoleError(text)
	} else {
		s.tab.journal.Logged(text, timeOf(e.Timestamp))
	}
}

var stackFrames = regexp.MustCompile(`(?s)\n    at .*`)

func (s *session) threw(e runtime.EventExceptionThrown) {
	text := describeException(e.ExceptionDetails)
	s.tab.journal.ConsoleError(text)
	s.tab.journal.PageError(browser.PageError{
		Text:              stackFrames.ReplaceAllString(text, ""),
		At:                timeOf(e.Timestamp),
		IsRejection:       strings.HasPrefix(e.ExceptionDetails.Text, "Uncaught (in promise)"),
		ID:                s.errorID(e.ExceptionDetails.ExceptionID),
		IsFromOtherThread: !s.isTop(),
	})
}

// errorID tells an exception from those of other sessions, which have the same numbers.
func (s *session) errorID(number int64) string { return fmt.Sprint(s.id, "-", number) }

// refusedScript matches the only sign of importScripts with a wrong type, or of an inline script that is blocked.
var refusedScript = regexp.MustCompile(`^(Refused to execute|Executing inline script)`)

func (s *session) loggedByBrowser(e log.EventEntryAdded) {
	entry, journal := e.Entry, s.tab.journal
	// What has the source "worker" is only a copy from the worker's own session.
	if entry.Level != log.EntryLevelError || entry.Source == log.EntrySourceWorker || browser.IsIcon(entry.URL) {
		return
	}
	if entry.Source == log.EntrySourceNetwork {
		journal.ConsoleError(entry.Text + " (" + entry.URL + ")")
	} else {
		journal.ConsoleError(entry.Text)
	}
	// This is how a blocked fetch or a module of the wrong type shows. The other sources also have what is
	// harmless, such as a blocked image. What CORS blocks is a failed request, and may be only a font.
	isRefusedLoad := entry.Source == log.EntrySourceJavascript && entry.Category != log.EntryCategoryCors
	isRefusedScript := entry.Source == log.EntrySourceSecurity && refusedScript.MatchString(entry.Text)
	if isRefusedLoad || isRefusedScript {
		refused := cmp.Or(address.FirstURL(entry.Text), entry.URL)
		journal.PageError(browser.PageError{Text: entry.Text, URL: refused, At: timeOf(entry.Timestamp)})
	}
}

func timeOf(milliseconds runtime.Timestamp) time.Time {
	return time.UnixMicro(int64(milliseconds * 1000))
}

func describeException(e *runtime.ExceptionDetails) string {
	if e.Exception == nil {
		return e.Text
	}
	return e.Text + " " + describe(e.Exception)
}

func describe(value *runtime.RemoteObject) string {
	var text string
	_ = json.Unmarshal(value.Value, &text) // only a string has no description
	return cmp.Or(value.Description, text, string(value.Value))
}
