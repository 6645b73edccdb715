// Package versions is "verdict versions": it lists the releases of what a recipe pins, and searches them
// for those that have its bug.
package versions

import (
	"slices"

	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// A Probe runs the recipe on a release. It returns "" if that gives no verdict.
type Probe func(version string) contract.Verdict

// Search finds where the bug starts and ends around a release that has it. It tries the newest first, and none twice.
func Search(releases []string, pinned int, probe Probe) {
	bisect(releases[pinned+1:], probe)
	older := slices.Clone(releases[:pinned])
	slices.Reverse(older)
	bisect(older, probe)
}

// bisect finds the first release without the bug, among those that lead away from one that has it.
func bisect(away []string, probe Probe) {
	isGap := make([]bool, len(away))
	// The boundary is between low and high. What lies there is untried, or a gap.
	low, high := 0, len(away)
	for next := high - 1; next >= 0; next = middleOfLongestRun(isGap, low, high) {
		switch probe(away[next]) {
		case contract.Reproduced:
			low = next + 1
		case contract.Unreproduced:
			high = next
		default:
			isGap[next] = true
		}
	}
}

// middleOfLongestRun steps as far from the known gaps as it can, since gaps come together. With none left, it
// returns -1.
func middleOfLongestRun(isGap []bool, low, high int) int {
	middle := -1
	longest := 0
	length := 0
	for i := low; i < high; i++ {
		length++
		if isGap[i] {
			length = 0
		} else if length > longest {
			middle = i - length/2
			longest = length
		}
	}
	return middle
}

// A Change is where the verdict differs between two releases that have one, and none between them has.
type Change struct {
	From, To string
	HasBug   bool // To has, and From has not
	IsExact  bool // there is no release between them
}

// Changes returns them in the order of the releases. A release that has no verdict, or was not tried, is a gap.
func Changes(releases []string, verdicts map[string]contract.Verdict) (changes []Change) {
	last := -1
	for i, version := range releases {
		if verdicts[version] == "" {
			continue
		} else if last >= 0 && verdicts[version] != verdicts[releases[last]] {
			changes = append(changes, Change{
				releases[last], version, verdicts[version] == contract.Reproduced, last == i-1,
			})
		}
		last = i
	}
	return changes
}

// Bounds returns the first release with the bug, and the first later one without it. Either is nil if that is
// not known.
func Bounds(changes []Change) (introduced, fixed *string) {
	for i, c := range changes {
		if c.IsExact && c.HasBug && i == 0 {
			introduced = &c.To
		} else if c.IsExact && !c.HasBug && i <= 1 {
			fixed = &c.To
		}
	}
	return introduced, fixed
}
