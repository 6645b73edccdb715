// Package contract holds the documents and words of Vivarium's Contract v1 that
// both commands use.
package contract

import (
	"cmp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Version is the version of the contract, and of the index and manifest formats.
const Version = "v1"

// MetaName is the name of the meta tag by which a page says that it keeps the contract.
const MetaName = "vivarium-contract"

// A Verdict says whether a bug still shows.
type Verdict string

// The two verdicts.
const (
	Reproduced   Verdict = "reproduced"
	Unreproduced Verdict = "unreproduced"
)

// Any is the expectation that both verdicts meet.
const Any Verdict = "any"

// Expected returns the verdict that an expected_verdict asks for, which may be empty.
func Expected(written string) Verdict { return cmp.Or(Verdict(written), Reproduced) }

// Meets reports whether v is a verdict, and the one that is wanted.
func (v Verdict) Meets(want Verdict) bool { return v.Valid() && (want == Any || v == want) }

// Valid reports whether v is one of the two verdicts.
func (v Verdict) Valid() bool { return v == Reproduced || v == Unreproduced }

// Renamed explains a verdict from before the present names. For any other word it returns "".
func (v Verdict) Renamed() string {
	switch v {
	case "pass":
		return `"pass" is an old name: write "reproduced" (and "unreproduced" for "fail")`
	case "fail":
		return `"fail" is an old name: write "unreproduced" (and "reproduced" for "pass")`
	}
	return ""
}

// ReportOldVerdict logs the present names if v, which may be nil, is a verdict
// in f with an old one.
func ReportOldVerdict(f *document.File, v *document.Value, log *finding.Log) bool {
	if v == nil || !strings.HasSuffix(v.Key, "verdict") {
		return false
	}
	cure := Verdict(v.Text).Renamed()
	if cure != "" {
		log.Add(f.At(v).Errorf(finding.OldVerdict, "in %s, %s", finding.Quote(v.Key), cure))
	}
	return cure != ""
}
