package finding

import "strings"

// A Failure says why something has gone wrong, in the parts that a person needs in order to act.
type Failure struct {
	Cause    string // one line, which names files by their paths in the tree
	Cure     string // the likeliest one, or ""
	Evidence []string
}

// Error returns the cause and the cure as one line.
func (f Failure) Error() string { return strings.TrimSuffix(f.Cause+"; "+f.Cure, "; ") }
