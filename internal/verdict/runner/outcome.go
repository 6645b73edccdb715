package runner

import (
	"cmp"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
)

// An Outcome is one of three things: a verdict; a breach, which is a page that
// breaks the contract; or no verdict, whose cause is in Err.
type Outcome struct {
	Verdict contract.Verdict
	Err     error
	Runs    Runs
	// OutOfRetries says that the run which failed has had its retries.
	OutOfRetries bool

	Report   *page.Report       // of a page; with no verdict, just what the page said
	Snapshot *contract.Snapshot // of a container, with a verdict
	Document []byte             // either of the two as a file, unless there is no verdict

	Console    []string // a page's first errors
	ImageID    string   // of what was built
	Log        string   // the end of what a build printed, and then what the container did
	Doubt      string   // why an "unreproduced" of this run may be no fix, or ""
	Screenshot []byte   // a PNG
	Warnings   []string

	hasPushed bool
}

// Breach reports whether a page has broken the contract.
func (o Outcome) Breach() bool { return o.Err == nil && o.Verdict == "" }

// Unconfirmed reports whether the verdict is an "unreproduced" that is in doubt.
func (o Outcome) Unconfirmed() bool { return o.Doubt != "" && o.Verdict == contract.Unreproduced }

// Failure says why there is no verdict. It is empty if there is one.
func (o Outcome) Failure() (f finding.Failure) {
	if o.Err != nil {
		f = finding.FailureOf(o.Err)
	} else if o.Report != nil && len(o.Report.Problems) > 0 {
		var problems []string
		for _, p := range o.Report.Problems {
			problems = append(problems, p.Message+" ["+p.Code+"]")
		}
		f = finding.FailureOf(finding.Failure{
			Cause: problems[0], Cure: "mend the page, so that it keeps Contract v1", Evidence: problems[1:],
		})
	}
	if f.Cause != "" {
		f.Evidence = slices.Concat(f.Evidence, o.PageSays())
	}
	return f
}

// PageSays returns the lines in which a page explains itself.
func (o Outcome) PageSays() (lines []string) {
	if said := o.Said(); o.Report != nil && said != "" {
		lines = finding.LastLines("the page says: " + said)
	}
	for _, message := range o.Console {
		lines = append(lines, finding.LastLines("console error: "+message)...)
	}
	return lines
}

// Said returns a page's own words for its verdict, or the output of a container that has one.
func (o Outcome) Said() string {
	if o.Report != nil {
		return cmp.Or(o.Report.Detail, o.Report.Message)
	} else if o.Snapshot != nil {
		return o.Snapshot.Stdout + o.Snapshot.StderrTail
	}
	return ""
}

// unless returns o if err is nil, and else o with no verdict.
func (o Outcome) unless(err error) Outcome {
	if err != nil {
		o.Verdict, o.Snapshot, o.Document, o.Err = "", nil, nil, err
	}
	return o
}

// WithSnapshot returns o with a snapshot as its document, or with no verdict if that is not valid.
func (o Outcome) WithSnapshot(s contract.Snapshot) Outcome {
	data, err := document.Marshal(s)
	if err == nil {
		_, err = schema.Snapshot.ParseValid("the new snapshot", data)
	}
	o.Snapshot, o.Document = &s, data
	return o.unless(err)
}
