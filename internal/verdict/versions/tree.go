// Package versions is "verdict versions": it finds the releases of what a recipe pins that have its bug.
//
// [Source.Releases] lists them as a [Tree]. [Search] says which to try, given the results so far, and
// [Tree.Infer] what follows for the others. Those two are functions of plain values. [Question.Run] runs the trials.
package versions

import (
	"slices"
	"strings"
	"time"
)

// A Release is one of a package, or a tag of an image.
type Release struct {
	Version   string
	Published time.Time // zero if the source does not say
	IsNewest  bool      // of all that the source has, whatever bounds are given
}

// A Tree has the releases in order of version, and says which descends from which.
// All of this package names a release by its place in that order.
type Tree struct {
	Releases []Release
	// Lines has each release once. The first is the main line, which ends in the newest. Each other one comes
	// after the line that it branches from.
	Lines []Line
}

// A Line is releases of which each is the parent of the next.
type Line struct {
	Base    int // the parent of the first, or noRelease
	Members []int
}

const noRelease = -1

// Tip returns the last release of the line.
func (l Line) Tip() int { return l.Members[len(l.Members)-1] }

// A parentRule returns the parent of any release but the oldest.
type parentRule func(releases []Release, child int) int

// inOneLine is the rule for releases of which only the order is known.
func inOneLine(_ []Release, child int) int { return child - 1 }

// byDate takes the highest lower release that was published no later, or failing that the next lower one.
func byDate(releases []Release, child int) int {
	for lower := child - 1; lower >= 0; lower-- {
		if !releases[lower].Published.After(releases[child].Published) {
			return lower
		}
	}
	return child - 1
}

// byNumbers lets 22.11.1 follow 22.11.0, that follow 22.10.0, and 23.0.0 follow the lowest 22.
func byNumbers(releases []Release, child int) int {
	numbersOf := func(i int) []string { return strings.Split(releases[i].Version, ".") }
	own, previous := numbersOf(child), numbersOf(child-1)
	shared := 0
	for shared < len(previous)-1 && own[shared] == previous[shared] {
		shared++
	}
	series, parent := previous[:shared+1], child-1
	for parent > 0 && slices.Equal(numbersOf(parent - 1)[:len(series)], series) {
		parent--
	}
	return parent
}

// newTree starts a line at the highest release that has none yet, and follows its parents to one that has.
func newTree(releases []Release, parentOf parentRule) Tree {
	t := Tree{Releases: releases}
	hasLine := make([]bool, len(releases))
	for tip := range slices.Backward(releases) {
		line := Line{Base: tip}
		for line.Base != noRelease && !hasLine[line.Base] {
			member := line.Base
			hasLine[member] = true
			line.Members = append(line.Members, member)
			line.Base = noRelease
			if member > 0 {
				line.Base = parentOf(releases, member)
			}
		}
		if line.Members != nil {
			slices.Reverse(line.Members)
			t.Lines = append(t.Lines, line)
		}
	}
	return t
}

// Newest returns the tip of the main line.
func (t Tree) Newest() int { return len(t.Releases) - 1 }

// Find returns the release with a version, or noRelease.
func (t Tree) Find(version string) int {
	return slices.IndexFunc(t.Releases, func(r Release) bool { return r.Version == version })
}

// lineOf returns the line that has a release, and where that is among its members.
func (t Tree) lineOf(release int) (l Line, place int) {
	for _, l := range t.Lines {
		if place, found := slices.BinarySearch(l.Members, release); found {
			return l, place
		}
	}
	panic("a release is on no line")
}

// pathTo returns the releases from the oldest to one, each the parent of the next.
func (t Tree) pathTo(release int) []int {
	if release == noRelease {
		return nil
	}
	l, place := t.lineOf(release)
	return append(t.pathTo(l.Base), l.Members[:place+1]...)
}
