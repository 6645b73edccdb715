package versions

import (
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// stretchEnd is how many releases in a row must give no verdict before more are presumed not to run.
const stretchEnd = 3

// A Search finds the releases that have a bug, in few trials.
type Search struct {
	Tree   Tree
	Pinned int // a release that has the bug
}

// Next returns the releases to try next, which do not depend on each other. It returns none when the search is over.
func (s Search) Next(results Results) []int {
	verdicts := s.Tree.Infer(results)
	for _, step := range []func(Results, []contract.Verdict) []int{s.landmarks, s.boundaries, s.tips} {
		next := slices.DeleteFunc(step(results, verdicts), results.isTried)
		if len(next) > 0 {
			slices.Sort(next)
			return slices.Compact(next)
		}
	}
	return nil
}

// landmarks are the oldest release, the newest, the first of each major version after the pinned one,
// and the places where the way to the pinned one branches off.
func (s Search) landmarks(results Results, _ []contract.Verdict) []int {
	next := []int{0, s.Tree.Newest()}
	majorOf := func(i int) string {
		major, _, _ := strings.Cut(s.Tree.Releases[i].Version, ".")
		return major
	}
	for i := s.Pinned + 1; i < s.Tree.Newest(); i++ {
		if majorOf(i) != majorOf(i-1) {
			next = append(next, i)
		}
	}
	line, _ := s.Tree.lineOf(s.Pinned)
	for line.Base != noRelease {
		next = append(next, s.atOrAround(line.Base, results)...)
		line, _ = s.Tree.lineOf(line.Base)
	}
	return next
}

// atOrAround returns a release or, if that gave no verdict, the nearest on each side of it that may give one.
func (s Search) atOrAround(release int, results Results) (near []int) {
	line, place := s.Tree.lineOf(release)
	for _, direction := range []int{-1, +1} {
		for distance := range stretchEnd {
			i := place + direction*distance
			if i >= 0 && i < len(line.Members) && !results.gaveNone(line.Members[i]) {
				near = append(near, line.Members[i])
				break
			}
		}
	}
	return near
}

// boundaries returns a release for each gap, on any line, in which the result changes.
func (s Search) boundaries(results Results, verdicts []contract.Verdict) (next []int) {
	for _, line := range s.Tree.Lines {
		if !slices.ContainsFunc(line.Members, results.isTried) || s.isTooOldToRun(line, verdicts) {
			continue
		}
		for i, g := range gapsOf(line, results, verdicts) {
			release, isOpen := g.next(results)
			if isOpen {
				next = append(next, release)
			} else if i == 0 && g.isBoundary() { // it starts at the base, whose verdict may be only presumed
				next = append(next, s.atOrAround(line.Base, results)...)
			}
		}
	}
	return next
}

// isTooOldToRun reports whether a side line has no verdict, and lies within the stretch of
// releases that cannot run at the start of the main line. Then its tip is all that is tried.
func (s Search) isTooOldToRun(line Line, verdicts []contract.Verdict) bool {
	hasVerdict := func(release int) bool { return verdicts[release] != "" }
	if slices.ContainsFunc(line.Members, hasVerdict) {
		return false
	}
	stretch := leading(s.Tree.Lines[0].Members, func(release int) bool { return !hasVerdict(release) })
	return len(stretch) >= stretchEnd && line.Tip() < stretch[len(stretch)-1]
}

// tips returns that of each side line that has had the bug, or is newer than the first release with it.
// The bug may have been backported too.
func (s Search) tips(_ Results, verdicts []contract.Verdict) (next []int) {
	first := slices.Index(verdicts, contract.Reproduced)
	for _, line := range s.Tree.Lines[1:] {
		tip := line.Tip()
		if tip >= first || s.Tree.Releases[tip].Published.After(s.Tree.Releases[first].Published) {
			next = append(next, tip)
		}
	}
	return next
}

// A gap is the releases of a line between two verdicts, or between one and an end of the line.
type gap struct {
	before, after contract.Verdict // "" at an end
	members       []int
}

func gapsOf(line Line, results Results, verdicts []contract.Verdict) (gaps []gap) {
	var g gap
	if line.Base != noRelease {
		g.before = verdicts[line.Base]
	}
	for _, member := range line.Members {
		if results[member] == "" {
			g.members = append(g.members, member)
			continue
		}
		g.after = results[member]
		gaps = append(gaps, g)
		g = gap{before: results[member]}
	}
	return append(gaps, g)
}

func (g gap) isBoundary() bool { return g.before != "" && g.after != "" && g.before != g.after }

// next returns the release of the gap to try, if there is any.
func (g gap) next(results Results) (release int, ok bool) {
	isPresumed := g.before != "" && g.before == g.after
	if isPresumed || len(g.members) == 0 {
		return noRelease, false
	}
	forward, backward := g.members, slices.Clone(g.members)
	slices.Reverse(backward)
	var ways [][]int // into the gap, from each side that has a verdict
	if g.before != "" {
		ways = append(ways, forward)
	}
	if g.after != "" || g.before == "" { // with no verdict at all, the way is back from the tip
		ways = append(ways, backward)
	}
	switch {
	case g.after == "" && !results.isTried(backward[0]):
		return noRelease, false // whether a tip is wanted is for [Search.tips] to say
	case g.before == "" && g.after != "" && !results.isTried(forward[0]):
		return forward[0], true
	}

	// Bisect the longest run of untried releases that borders on a verdict.
	var longest []int
	for _, way := range ways {
		if untried := leading(way, func(r int) bool { return !results.isTried(r) }); len(untried) > len(longest) {
			longest = untried
		}
	}
	if len(longest) > 0 {
		return longest[len(longest)/2], true
	}
	// Next to each verdict is a release that gave none. Step over it, unless so many come in a row.
	for _, way := range ways {
		if broken := len(leading(way, results.gaveNone)); broken < min(stretchEnd, len(way)) {
			return way[broken], true
		}
	}
	return noRelease, false
}

// leading returns the releases at the start of a list that pass a test.
func leading(releases []int, passes func(int) bool) []int {
	for i, release := range releases {
		if !passes(release) {
			return releases[:i]
		}
	}
	return releases
}
