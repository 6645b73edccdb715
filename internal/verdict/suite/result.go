package suite

import (
	"fmt"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// A Status says how a recipe has fared.
type Status string

// The statuses.
const (
	Unexpected Status = "unexpected"
	Drifted    Status = "drifted" // as expected, but not as published
	Broken     Status = "broken"  // its page or snapshot breaks the contract
	NoVerdict  Status = "no-verdict"
	Skipped    Status = "skipped"
	AsExpected Status = "as-expected"
)

// Statuses are all of them, those that need attention first.
var Statuses = []Status{Unexpected, Drifted, Broken, NoVerdict, Skipped, AsExpected}

// ContradictsCatalogue reports whether the catalogue says something of the recipe that is not so.
func (s Status) ContradictsCatalogue() bool { return s == Unexpected || s == Drifted || s == Broken }

// Failed reports whether the recipe needs attention.
func (s Status) Failed() bool { return s.ContradictsCatalogue() || s == NoVerdict }

// A Result is one recipe's row of report.json.
type Result struct {
	Slug       string            `json:"slug"`
	Layer      int               `json:"layer"`
	Status     Status            `json:"status"`
	Verdict    *contract.Verdict `json:"verdict"`
	Expected   contract.Verdict  `json:"expected"`
	Published  *contract.Verdict `json:"published"`
	Message    string            `json:"message"`
	DurationMS int64             `json:"duration_ms"`
	// FailedRequests began before one of its pages settled, and have not succeeded.
	FailedRequests []page.Failure `json:"failed_requests"`
	Runs           runner.Runs    `json:"runs"`
	// Unconfirmed says that the verdict is an "unreproduced" that may be no fix.
	Unconfirmed bool `json:"unconfirmed"`

	Title           string `json:"-"`
	Dir             string `json:"-"` // from the root
	SourceURL       string `json:"-"`
	IssueURL        string `json:"-"` // as its roundtrip.json or its page gives it, or ""
	SnapshotWritten bool   `json:"-"`
	// The evidence of a failure: the end of its log, and its files in the directory of the reports.
	LogTail    string `json:"-"`
	LogFile    string `json:"-"`
	Screenshot string `json:"-"`
}

// LooksFixed reports whether a bug that should reproduce does not.
func (r Result) LooksFixed() bool {
	return r.Status == Unexpected && r.Expected == contract.Reproduced && !r.Unconfirmed
}

// Duration returns how long the recipe took, as a person would give it.
func (r Result) Duration() time.Duration {
	return (time.Duration(r.DurationMS) * time.Millisecond).Round(100 * time.Millisecond)
}

// addMessage adds a part to the message.
func (r *Result) addMessage(format string, args ...any) {
	if r.Message != "" {
		r.Message += "; "
	}
	r.Message += fmt.Sprintf("%.1000s", fmt.Sprintf(format, args...))
}

// fail gives r a status, unless it has a graver one, and says why. Broken is the gravest,
// since a verdict is in doubt if one of the recipe's pages is.
func (r *Result) fail(status Status, format string, args ...any) {
	if !r.Status.ContradictsCatalogue() || status == Broken {
		r.Status = status
	}
	r.addMessage(format, args...)
}

// setVerdict gives r its verdict.
func (r *Result) setVerdict(v contract.Verdict) {
	r.Verdict, r.Status = &v, AsExpected
	if v != r.Expected {
		r.fail(Unexpected, "%s, but %s was expected", v, r.Expected)
	}
	if v == contract.Unreproduced && r.Runs.Unreproduced > 1 {
		r.addMessage("%d runs in a row", r.Runs.Unreproduced)
	}
}
