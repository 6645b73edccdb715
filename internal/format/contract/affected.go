package contract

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
