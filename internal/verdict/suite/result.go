package suite

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/finding"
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
	Slug      string            `json:"slug"`
	Layer     int               `json:"layer"`
	Status    Status            `json:"status"`
	Verdict   *contract.Verdict `json:"verdict"`
	Expected  contract.Verdict  `json:"expected"`
	Published *contract.Verdict `json:"published"`
	Message   string            `json:"message"` // the cause, the cure and the notes
	finding.Failure
	Release    string `json:"version"` // that it ran on in place of the pinned one, or ""
	DurationMS int64  `json:"duration_ms"`
	// FailedRequests began before one of its pages settled, and have not succeeded.
	FailedRequests []page.Failure `json:"failed_requests"`
	Runs           runner.Runs    `json:"runs"`
	// Unconfirmed says that the verdict is an "unreproduced" that may be no fix.
	Unconfirmed bool `json:"unconfirmed"`

	Notes      []string `json:"-"` // what else there is to say
	HasWarning bool     `json:"-"` // one of them is a warning
	// Before and After are the earlier snapshot, if there is one, and the run that contradicts it or what was expected.
	Before, After runner.Outcome `json:"-"`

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

// Duration returns how long the recipe took, as a person would give it.
func (r Result) Duration() time.Duration {
	return (time.Duration(r.DurationMS) * time.Millisecond).Round(100 * time.Millisecond)
}

// Name returns the slug, with any release.
func (r Result) Name() string { return strings.TrimSuffix(r.Slug+"@"+r.Release, "@") }

// Details returns the lines that stand below the cause and the cure.
func (r Result) Details() []string { return slices.Concat(r.Evidence, r.Notes) }

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, finding.Cut(fmt.Sprintf(format, args...), 1000))
}

func (r *Result) warn(warning string) {
	r.HasWarning = true
	r.note("warning: %s", warning)
}

// fail gives r a status and its cause, unless it has a graver one. The other cause becomes a note.
// Broken is the gravest, since a verdict is in doubt if one of the recipe's pages is.
func (r *Result) fail(status Status, err error) {
	other := finding.FailureOf(err)
	if !r.Status.Failed() || status == Broken && r.Status != Broken {
		r.Status, r.Failure, other = status, other, r.Failure
	}
	if other.Cause != "" && other.Cause != r.Cause {
		r.note("%s", other.Cause)
	}
}

// setVerdict gives r the verdict of a run.
func (r *Result) setVerdict(o runner.Outcome) {
	r.Verdict, r.Status = &o.Verdict, AsExpected
	if o.Verdict == r.Expected {
		return
	}
	f := finding.Failure{Cause: fmt.Sprintf("%s, but %s was expected", o.Verdict, r.Expected),
		Cure: "tell upstream that the bug is back"}
	if o.Unconfirmed() {
		f.Cure = "confirm it before you close anything, as the warning says"
	} else if o.Verdict == contract.Unreproduced {
		f.Cure = "find the release that fixed it: verdict versions " + r.Slug
		r.note("confirmed by %s in a row", finding.Count(o.Runs.Unreproduced, "run"))
	}
	r.fail(Unexpected, f)
	r.After = o
}
