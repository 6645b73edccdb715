package page

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// This file holds a reading to the clauses of Contract v1.

// clauseCodes are the stable codes of the clauses, by number.
var clauseCodes = [...]string{1: "meta-tag", 2: "verdict-element", 3: "verdict-global", 4: "envelope"}

func (r *Report) breaks(clause int, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{
		clauseCodes[clause], fmt.Sprintf("clause %d: ", clause) + fmt.Sprintf(format, args...),
	})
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

func errorsIn(envelope *document.File, keys ...string) (found []reportedError) {
	for _, key := range keys {
		found = append(found, reportedError{key, envelope.Lookup(document.String, strings.Split(key, ".")...).Text})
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
