package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// A Report says what a page has published, and whether it keeps the contract.
type Report struct {
	URL      string            `json:"url"`
	Verdict  *contract.Verdict `json:"verdict"` // nil unless it conforms
	Message  string            `json:"message"` // the text of #verdict
	Detail   string            `json:"detail"`  // the page's reason, from __VIVARIUM_VERDICT_MESSAGE__
	Conforms bool              `json:"conforms"`
	Problems []Problem         `json:"problems"`
	Result   jsontext.Value    `json:"result"` // the envelope, or nil
	// FailedRequests began before the page settled, and have not succeeded.
	FailedRequests []Failure `json:"failed_requests"`

	Runtime     string   `json:"-"` // its name and version
	UpstreamURL string   `json:"-"` // from a valid envelope
	Timeline    Timeline `json:"-"`

	preloads                []string
	fixCandidate            contract.Verdict // that the envelope gives for a fixed package, or ""
	errors, candidateErrors []pageError
}

// A Timeline tells what a page has asked for before it settled. A server may have seen more than the browser shows.
type Timeline struct {
	Opened, Settled time.Time // the latter is zero if it has not
	Asked           []string  // some of the URLs
}

// IsBeforeVerdict reports whether the page began a request before it settled, given when that reached the server.
func (t Timeline) IsBeforeVerdict(url string, arrived time.Time) bool {
	return arrived.After(t.Opened) && (t.Settled.IsZero() || arrived.Before(t.Settled) || slices.Contains(t.Asked, url))
}

// A Problem is one way in which a page breaks a clause.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// clauseCodes are the stable codes of the clauses, by number.
var clauseCodes = [...]string{1: "meta-tag", 2: "verdict-element", 3: "verdict-global", 4: "envelope"}

func (r *Report) breaks(clause int, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{
		clauseCodes[clause], fmt.Sprintf("clause %d: ", clause) + fmt.Sprintf(format, args...),
	})
}

// A reading is what read.js returns.
type reading struct {
	Loaded        bool    `json:"loaded"`
	Settled       bool    `json:"settled"`
	Meta          *string `json:"meta"` // the content of the contract's tag
	HasElement    bool    `json:"hasElement"`
	Shown         *string `json:"shown"` // data-verdict
	Global        *string `json:"global"`
	Message       string  `json:"message"`
	Detail        string  `json:"detail"`
	Outline       string  `json:"outline"`  // of the envelope
	Envelope      string  `json:"envelope"` // only if the whole was asked for
	EnvelopeError string  `json:"envelopeError"`

	IsFixPending bool     `json:"isFixPending"` // in #output-fix
	Preloads     []string `json:"preloads"`
	Settling     struct {
		At    int64    `json:"at"` // in milliseconds
		Asked []string `json:"asked"`
	} `json:"settling"` // as signal.js has noted it
}

// gaveUp reports whether the page says "unreproduced" and has no envelope,
// which is how real pages fail to load their runtime.
func (r reading) gaveUp() bool {
	return r.Shown != nil && contract.Verdict(*r.Shown) == contract.Unreproduced && r.Outline == "" &&
		r.EnvelopeError == ""
}

// said returns the report of a page that has no verdict.
func (r reading) said() Report {
	report := Report{Message: strings.TrimSpace(r.Message), Detail: r.Detail, preloads: r.Preloads}
	if r.Settling.At != 0 {
		report.Timeline.Settled = time.UnixMilli(r.Settling.At)
	}
	for _, url := range r.Settling.Asked {
		report.Timeline.Asked = append(report.Timeline.Asked, address.Public(url))
	}
	return report
}

// judge holds a reading to the four clauses, and to the recipe that it should be of.
func (r reading) judge(url string, want Identity) Report {
	report := r.said()
	report.URL = url

	if r.Meta == nil {
		report.breaks(1, `the head has no <meta name="vivarium-contract" content="v1">`)
	} else if *r.Meta != contract.Version {
		report.breaks(1, `<meta name="vivarium-contract"> must have content="v1", found %s`, finding.Quote(*r.Meta))
	}

	switch {
	case !r.HasElement:
		report.breaks(2, "the page has no #verdict element")
	case r.Shown == nil:
		report.breaks(2, "#verdict has no data-verdict")
	case contract.Verdict(*r.Shown).Renamed() != "":
		report.breaks(2, "in data-verdict of #verdict, %s", contract.Verdict(*r.Shown).Renamed())
	case !contract.Verdict(*r.Shown).Valid():
		report.breaks(2,
			`data-verdict of #verdict must be "reproduced" or "unreproduced", found %s`, finding.Quote(*r.Shown))
	}

	if r.Global == nil {
		report.breaks(3, "__VIVARIUM_VERDICT__ is not set")
	} else if r.Shown != nil && *r.Global != *r.Shown {
		report.breaks(3,
			"__VIVARIUM_VERDICT__ is %s, but data-verdict is %s", finding.Quote(*r.Global), finding.Quote(*r.Shown))
	}

	r.judgeEnvelope(&report, want)
	report.Conforms = len(report.Problems) == 0
	if report.Conforms {
		report.Verdict = (*contract.Verdict)(r.Shown)
	}
	return report
}

func (r reading) judgeEnvelope(report *Report, want Identity) {
	if r.EnvelopeError != "" {
		report.breaks(4, "__VIVARIUM_RESULT__ cannot be written as JSON: %.200s", r.EnvelopeError)
		return
	}
	if r.Outline == "" {
		report.breaks(4, "__VIVARIUM_RESULT__ holds no envelope")
		return
	}
	f, err := document.ParseJSON("", []byte(r.Outline))
	var violations []schema.Violation
	if err == nil {
		violations, err = schema.Envelope.Builtin().Check(&f.Root)
	}
	if err == nil && violations == nil {
		want.check(&f.Root, report)
		report.UpstreamURL = f.Root.Find("bug", "upstream_url").Text
		report.Runtime = f.Root.Find("runtime", "name").Text + " " + f.Root.Find("runtime", "version").Text
		report.fixCandidate = candidateIn(f)
		report.errors = errorsIn(f, "result.error", "result.baseline.error", "result.baseline_error")
		report.candidateErrors = errorsIn(f, "result.fix_candidate.error", "result.fix_error")
	}
	if isTooDeep(r.Envelope) {
		report.breaks(4,
			"the envelope in __VIVARIUM_RESULT__ is nested deeper than the limit of %d levels", document.MaxDepth)
	} else if r.Envelope != "" {
		report.Result = jsontext.Value(r.Envelope)
	}
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		report.breaks(4, "the envelope in __VIVARIUM_RESULT__ cannot be read: %s", fault.Message)
	}
	for _, v := range violations {
		report.breaks(4, "in the envelope, __VIVARIUM_RESULT__: %s", v.Cause)
	}
}

func errorsIn(envelope *document.File, keys ...string) (found []pageError) {
	for _, key := range keys {
		found = append(found, pageError{key, envelope.Lookup(document.String, strings.Split(key, ".")...).Text})
	}
	return found
}

func isTooDeep(envelope string) bool {
	dec := jsontext.NewDecoder(strings.NewReader(envelope), jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true))
	for dec.StackDepth() <= document.MaxDepth {
		if _, err := dec.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// OwnResult returns the "result" of the envelope as JSON, or "".
func (r Report) OwnResult() string {
	var envelope struct {
		Result jsontext.Value `json:"result"`
	}
	_ = json.Unmarshal(r.Result, &envelope, jsontext.AllowInvalidUTF8(true)) // there may be none
	return string(envelope.Result)
}
