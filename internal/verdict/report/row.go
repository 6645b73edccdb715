package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/recipe"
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

// statuses are all of them, those that need attention first.
var statuses = []Status{Unexpected, Drifted, Broken, NoVerdict, Skipped, AsExpected}

// ContradictsCatalogue reports whether the catalogue says something of the recipe that is not so.
func (s Status) ContradictsCatalogue() bool { return s == Unexpected || s == Drifted || s == Broken }

// Failed reports whether the recipe needs attention.
func (s Status) Failed() bool { return s.ContradictsCatalogue() || s == NoVerdict }

// A Row is what a report says of one recipe. Its JSON is that of report.json.
type Row struct {
	Slug      string            `json:"slug"`
	Layer     int               `json:"layer"`
	Status    Status            `json:"status"`
	Verdict   *contract.Verdict `json:"verdict"` // that it claims
	Expected  contract.Verdict  `json:"expected"`
	Published *contract.Verdict `json:"published"`
	Message   string            `json:"message"` // the cause, the cure and the notes
	finding.Failure
	Release    string `json:"version"` // that it ran on in place of the pinned one, or ""
	DurationMS int64  `json:"duration_ms"`
	// FailedRequests began before one of its pages settled, and have not succeeded.
	FailedRequests []page.Failure `json:"failed_requests"`
	Runs           outcome.Counts `json:"runs"`
	// Unconfirmed says that the verdict is an "unreproduced" that may be no fix.
	Unconfirmed bool `json:"unconfirmed"`

	Title     string `json:"-"`
	Dir       string `json:"-"` // from the root
	SourceURL string `json:"-"`
	IssueURL  string `json:"-"` // as its page or its files give it, or ""
	Cures     Cures  `json:"-"`

	Notes []string `json:"-"` // what else there is to say
	// Flip, if not nil, shows the run that contradicts what was expected or published.
	Flip *render.Flip `json:"-"`
	// IsTolerated says that the status fails nothing, since the command takes either verdict.
	IsTolerated bool `json:"-"`

	hasWarning bool
	evidence   evidence
}

// Cures say what to do about a verdict that was not expected.
type Cures struct{ IfFixed, IfBack string }

// pinnedCures are for a recipe that has run as it is written. That says nothing of any other release.
var pinnedCures = Cures{
	IfFixed: `make it run a release that has the bug, or set "expected_verdict" to "unreproduced" in recipe.json`,
	IfBack:  `if the recipe pins a release that has the bug, set "expected_verdict" to "reproduced" in recipe.json`,
}

// RowOf returns the row of a recipe that is still to be run.
func RowOf(plan *site.Plan, r *recipe.Recipe) Row {
	return Row{
		Slug: r.Slug, Layer: r.Layer, Title: r.Title, Expected: contract.Expected(r.ExpectedVerdict),
		Dir: r.Dir, SourceURL: plan.URLs.SourceOf(r.Dir),
		IssueURL: plan.IssueURL(r), Cures: pinnedCures,
	}
}

// Name returns the slug, with any release.
func (r *Row) Name() string {
	if r.Release == "" {
		return r.Slug
	}
	return r.Slug + "@" + r.Release
}

// Duration returns how long the recipe took, as a person would give it.
func (r *Row) Duration() time.Duration {
	return (time.Duration(r.DurationMS) * time.Millisecond).Round(100 * time.Millisecond)
}

// Note adds a remark.
func (r *Row) Note(format string, args ...any) {
	r.Notes = append(r.Notes, finding.Cut(fmt.Sprintf(format, args...), 1000))
}

// Warn adds a remark that the report draws attention to.
func (r *Row) Warn(warning string) {
	r.hasWarning = true
	r.Note("warning: %s", warning)
}

// Skip says why the recipe is not run.
func (r *Row) Skip(why string) {
	r.Status = Skipped
	r.Note("%s", why)
}

// Fail gives the row a status and its cause, unless it has a graver one. The other cause becomes a note.
// Broken is the gravest, since a verdict is in doubt if one of the recipe's pages is.
func (r *Row) Fail(status Status, err error) {
	lesser := finding.FailureOf(err)
	if !r.Status.Failed() || status == Broken && r.Status != Broken {
		graver := lesser
		lesser = r.Failure
		r.Status = status
		r.Failure = graver
	}
	if lesser.Cause != "" && lesser.Cause != r.Cause {
		r.Note("%s", lesser.Cause)
	}
}

// Take gives the row the outcome of the runs that decide the recipe's verdict.
func (r *Row) Take(s outcome.Series) {
	r.Runs = s.Counts
	switch o := s.Outcome.(type) {
	case outcome.Verdict:
		r.takeVerdict(s, o)
	case outcome.UnconfirmedFix:
		r.Unconfirmed = true
		r.takeClaim(s, "confirm it before you close anything, as the warning says")
		r.Warn(o.Doubt.Error())
	case outcome.Breach, outcome.NoVerdict: // these have no claim, and TakeOther fails them
	}
	r.TakeOther(s)
	r.evidence.runs = s
}

func (r *Row) takeVerdict(s outcome.Series, v outcome.Verdict) {
	if v.Word() == contract.Reproduced {
		r.takeClaim(s, r.Cures.IfBack)
		return
	}
	r.takeClaim(s, r.Cures.IfFixed)
	if r.Status == Unexpected {
		r.Note("confirmed by %s in a row", finding.Count(s.Counts.Unreproduced, "run"))
	}
}

// takeClaim sets the word of a run beside the expected one. The cure is for when they differ.
func (r *Row) takeClaim(s outcome.Series, cure string) {
	claim := s.Claim()
	r.Verdict = &claim
	r.Status = AsExpected
	if claim != r.Expected {
		cause := fmt.Sprintf("%s, but %s was expected", claim, r.Expected)
		r.Fail(Unexpected, finding.Failure{Cause: cause, Cure: cure})
		r.Flip = render.NewFlip(render.Side{}, render.SideOf(s.Run))
	}
	if claim != r.Expected || claim == contract.Unreproduced {
		r.Evidence = s.Errors()
	}
}

// TakeOther is [Row.Take] for runs that can fail the recipe, but whose claim is not its verdict.
func (r *Row) TakeOther(s outcome.Series) {
	if !r.Status.Failed() {
		r.evidence.runs = s // it is that of what has failed first, or else of what ran last
	}
	switch s.Outcome.(type) {
	case outcome.Breach:
		r.Fail(Broken, s.Failure())
	case outcome.NoVerdict:
		r.Fail(NoVerdict, s.Failure())
	case outcome.Verdict, outcome.UnconfirmedFix: // neither is a failure
	}
	for _, warning := range s.Warnings {
		r.Warn(warning)
	}
	r.takeSetbacks(s)
	if s.Page != nil {
		r.FailedRequests = append(r.FailedRequests, s.Page.FailedRequests...)
	}
	if s.Page != nil && address.IsWeb(s.Page.UpstreamURL) {
		r.IssueURL = s.Page.UpstreamURL
	}
}

// takeSetbacks notes the runs that went wrong before the one that counts.
func (r *Row) takeSetbacks(s outcome.Series) {
	for _, run := range s.Retried {
		r.evidence.addSetback("no verdict: "+run.Failure().Cause, run)
	}
	if s.Missed != nil {
		r.evidence.addSetback("the bug did not show", *s.Missed)
	}
	if len(s.Retried) == 0 {
		return
	}
	if _, hasFailed := s.Outcome.(outcome.NoVerdict); hasFailed {
		r.Note("tried %d times", len(s.Retried)+1)
	} else {
		r.Note("on try %d, after no verdict: %s", len(s.Retried)+1, s.Retried[0].Failure().Cause)
	}
}

// TakeWorse makes one row of two for the same recipe. It has the worse news, and the other's as a note.
func (r *Row) TakeWorse(other Row) {
	worse, lesser := *r, other
	if other.kind().rank() < r.kind().rank() {
		worse = other
		lesser = *r
	}
	worse.Published = cmp.Or(worse.Published, lesser.Published)
	lesser.Message = lesser.message()
	worse.Note("%s: %s", cmp.Or(lesser.Release, "as pinned"), lesser.Summary())
	worse.hasWarning = worse.hasWarning || lesser.hasWarning
	*r = worse
}

// Lose takes back the status of a recipe whose verdict could not be put to use, as by a push that has failed.
func (r *Row) Lose(err error) {
	r.Status = NoVerdict
	r.Verdict = nil
	r.Flip = nil
	r.Failure = finding.FailureOf(err)
}

// message returns the cause, the cure and the notes as one line.
func (r *Row) message() string {
	if r.Cause == "" {
		return strings.Join(r.Notes, "; ")
	}
	return strings.Join(append([]string{r.Error()}, r.Notes...), "; ")
}
