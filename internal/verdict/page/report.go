package page

import (
	"bytes"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/format/contract"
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
	errors, candidateErrors []reportedError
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

// OwnResult returns the "result" of the envelope as JSON, or "".
func (r Report) OwnResult() string {
	var envelope struct {
		Result jsontext.Value `json:"result"`
	}
	_ = json.Unmarshal(r.Result, &envelope, jsontext.AllowInvalidUTF8(true)) // there may be none
	return string(envelope.Result)
}

// EnvelopeHas reports whether a pattern matches a key, a string or a number that the page has put into its
// envelope. That leaves out the parts whose content the contract gives, such as the times.
func (r Report) EnvelopeHas(pattern *regexp.Regexp) bool {
	dec := jsontext.NewDecoder(bytes.NewReader(r.Result), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return false
		}
		isGiven := slices.Contains([]string{"contract", "bug", "timing"}, token.String())
		if isGiven && dec.StackDepth() == 1 {
			_ = dec.SkipValue() // the next token has any error
		} else if pattern.MatchString(token.String()) {
			return true
		}
	}
}
