package render

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// A Side is what a report shows of one run. The zero value is a run that is not there.
type Side struct {
	Verdict                       contract.Verdict // that it claims
	Date, ExitCode, Image, Digest string           // of a container
	Runtime, Result               string           // of a page
	Output, StderrTail            string
}

// SideOf keeps only the end of a run's output, since a report may hold thousands of sides.
func SideOf(run outcome.Run) Side {
	const mostCompared = 1 << 20
	output := run.Output()
	output = strings.Clone(output[max(len(output)-mostCompared, 0):])
	s := Side{Verdict: run.Claim(), Output: output, StderrTail: run.StderrTail}
	if run.Page != nil {
		s.Runtime = run.Page.Runtime
		s.Result = finding.Cut(run.Page.OwnResult(), maxFact)
	} else if v, ok := run.Outcome.(outcome.Verdict); ok {
		s.Date = v.Snapshot.CapturedAt
		s.ExitCode = fmt.Sprint(v.Snapshot.ExitCode)
		s.Image = v.Snapshot.ImageTag
		s.Digest = v.Snapshot.ImageDigest
	}
	return s
}

// said returns all of the output, with a line end after it.
func (s Side) said() []byte {
	said := s.Output + s.StderrTail
	if said != "" && !strings.HasSuffix(said, "\n") {
		said += "\n"
	}
	return []byte(said)
}

// A Flip sets a run beside an earlier one, if there is any.
type Flip struct {
	HasBefore bool
	Facts     []Fact
	Output    string // as a diff, or else the end of the later run's
}

// A Fact is one row of a flip.
type Fact struct{ Name, Before, After string }

// The most characters in a fact, and in a diff.
const (
	maxFact = 300
	maxDiff = 4000
)

// NewFlip leaves out the facts that neither side has.
func NewFlip(before, after Side) *Flip {
	f := &Flip{HasBefore: before.Verdict != "", Output: strings.Join(finding.LastLines(after.Output), "\n")}
	for _, fact := range []Fact{
		{"Verdict", string(before.Verdict), string(after.Verdict)},
		{"Date", before.Date, after.Date},
		{"Exit code", before.ExitCode, after.ExitCode},
		{"Image", before.Image, after.Image},
		{"Digest", before.Digest, after.Digest},
		{"Runtime", before.Runtime, after.Runtime},
		{"Result", before.Result, after.Result},
	} {
		if fact.Before != "" || fact.After != "" {
			f.Facts = append(f.Facts,
				Fact{fact.Name, finding.Cut(fact.Before, maxFact), finding.Cut(fact.After, maxFact)})
		}
	}
	if f.HasBefore {
		const headerLines = 3
		parts := strings.SplitN(string(diff.Diff("", before.said(), "", after.said())), "\n", headerLines+1)
		f.Output = finding.Cut(strings.TrimSuffix(parts[len(parts)-1], "\n"), maxDiff)
	}
	return f
}

// Lines returns the flip as a terminal shows it.
func (f Flip) Lines() (lines []string) {
	for _, fact := range f.Facts {
		value := fact.After
		if fact.Before != "" && fact.Before != fact.After {
			value = fact.Before + "  ->  " + fact.After
		}
		lines = append(lines, fmt.Sprintf("%-10s %s", fact.Name+":", value))
	}
	return append(lines, strings.Split(f.Output, "\n")...)
}
