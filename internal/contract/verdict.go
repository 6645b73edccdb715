// Package contract holds the documents and words of Vivarium's Contract v1 that
// both commands use.
package contract

// Version is the version of the contract, and of the index and manifest formats.
const Version = "v1"

// A Verdict says whether a bug still shows.
type Verdict string

// The two verdicts.
const (
	Reproduced   Verdict = "reproduced"
	Unreproduced Verdict = "unreproduced"
)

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
