package contract

import "strings"

// Affected says which releases of what a recipe pins have its bug.
type Affected struct {
	Slug   string `json:"slug"`
	Pinned string `json:"pinned"`
	// These two are on the main line. Either is nil if there is none, or a release with no verdict hides it.
	Introduced *string  `json:"introduced"`
	Fixed      *string  `json:"fixed"`
	Backports  []string `json:"backports"` // the first release without the bug on each side line that had it
	Ranges     []Range  `json:"affected"`  // in order of version
	Latest     string   `json:"latest"`
}

// An AffectedFile is affected.json, the answer that is kept with a recipe.
type AffectedFile struct {
	SchemaVersion int    `json:"schema_version"`
	Package       string `json:"package"` // whose releases they are
	Affected
}

// A Range is two releases, and all that lie between them in order of version.
type Range struct {
	First string `json:"first"`
	Last  string `json:"last"`
}

func (r Range) String() string {
	if r.First == r.Last {
		return r.First
	}
	return r.First + " to " + r.Last
}

// NewestHasBug reports whether the newest release is among the affected ones.
func (a Affected) NewestHasBug() bool {
	return len(a.Ranges) > 0 && a.Ranges[len(a.Ranges)-1].Last == a.Latest
}

// JoinRanges lists ranges as a sentence does.
func JoinRanges(ranges []Range) string {
	var all []string
	for _, r := range ranges {
		all = append(all, r.String())
	}
	return strings.Join(all, ", ")
}
