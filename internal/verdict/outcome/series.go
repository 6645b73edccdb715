package outcome

// A Series is all the runs that a reproduction has needed.
type Series struct {
	// Run is the one that counts. It is the last, unless an earlier one has cast doubt on a fix.
	Run
	Counts Counts

	Retried []Run // those that gave no verdict, and were tried again
	Missed  *Run  // the first that did not show the bug, if a later one did
}

// Counts says how many runs have ended with each word.
type Counts struct {
	Reproduced   int `json:"reproduced"`
	Unreproduced int `json:"unreproduced"`
}

// Total counts those that have ended with either.
func (c Counts) Total() int { return c.Reproduced + c.Unreproduced }
