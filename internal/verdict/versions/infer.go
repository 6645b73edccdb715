package versions

import "github.com/vivarium-tools/genindex/internal/format/contract"

// Results has the verdict of each release that was tried, or "" if it gave none.
type Results map[int]contract.Verdict

func (r Results) isTried(release int) bool {
	_, isTried := r[release]
	return isTried
}

// gaveNone reports whether a release was tried, and gave no verdict.
func (r Results) gaveNone(release int) bool { return r.isTried(release) && r[release] == "" }

// Infer returns the verdict of each release, tried or presumed, or "" where nothing can be said.
//
// What lies between two equal verdicts on a line is presumed to share them.
// A side line that was last seen without the bug is presumed to stay so.
func (t Tree) Infer(results Results) []contract.Verdict {
	verdicts := make([]contract.Verdict, len(t.Releases))
	for _, line := range t.Lines {
		var last contract.Verdict
		var since []int // the members after the last one with a verdict
		if line.Base != noRelease {
			last = verdicts[line.Base]
		}
		presume := func() {
			for _, member := range since {
				verdicts[member] = last
			}
		}
		for _, member := range line.Members {
			if results[member] == "" {
				since = append(since, member)
				continue
			}
			if results[member] == last {
				presume()
			}
			last = results[member]
			verdicts[member] = last
			since = nil
		}
		if line.Base != noRelease && last == contract.Unreproduced {
			presume()
		}
	}
	return verdicts
}

// A change is where the verdict differs between two releases of a line, and none between them has one.
type change struct {
	from, to int
	hasBug   bool // to has, and from has not
	isExact  bool // there is no release between them
}

// changesAlong returns those of releases that follow each other.
func changesAlong(path []int, verdicts []contract.Verdict) (changes []change) {
	last := -1 // the place in path of the last release with a verdict
	for place, release := range path {
		if verdicts[release] == "" {
			continue
		}
		if last >= 0 && verdicts[release] != verdicts[path[last]] {
			changes = append(changes, change{
				from: path[last], to: release,
				hasBug: verdicts[release] == contract.Reproduced, isExact: last == place-1,
			})
		}
		last = place
	}
	return changes
}

// ranges returns the longest runs, in order of version, of the releases that pass a test.
func (t Tree) ranges(passes func(release int) bool) (ranges []contract.Range) {
	for i, release := range t.Releases {
		switch {
		case passes(i) && i > 0 && passes(i-1):
			ranges[len(ranges)-1].Last = release.Version
		case passes(i):
			ranges = append(ranges, contract.Range{First: release.Version, Last: release.Version})
		}
	}
	return ranges
}
