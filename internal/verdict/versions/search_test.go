package versions

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"deps.dev/util/semver"
	"github.com/google/go-cmp/cmp"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// inOrderOfPublication returns the tree of releases that were published a day apart, in the given order.
func inOrderOfPublication(versions ...string) Tree {
	var releases []Release
	for day, version := range versions {
		releases = append(releases, Release{Version: version, Published: time.Unix(0, 0).AddDate(0, 0, day)})
	}
	slices.SortFunc(releases, func(a, b Release) int { return semver.NPM.Compare(a.Version, b.Version) })
	return newTree(releases, byDate)
}

// drawing returns each line, after its base.
func drawing(t Tree) (lines []string) {
	for _, line := range t.Lines {
		var words []string
		if line.Base != noRelease {
			words = []string{t.Releases[line.Base].Version + ":"}
		}
		for _, member := range line.Members {
			words = append(words, t.Releases[member].Version)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestTreeByDate(t *testing.T) {
	tree := inOrderOfPublication("1.0.0", "1.1.0", "2.0.0", "1.2.0", "1.1.1", "1.3.0", "1.2.1", "2.0.1", "0.9.0")
	testkit.Equal(t, []string{"0.9.0 1.0.0 1.1.0 2.0.0 2.0.1", "1.1.0: 1.2.0 1.3.0", "1.2.0: 1.2.1", "1.1.0: 1.1.1"},
		drawing(tree))
}

func TestTreeByNumbers(t *testing.T) {
	var releases []Release
	for version := range strings.FieldsSeq("22.9.0 22.10.0 22.10.1 22.11.0 22.11.1 23.0.0 23.0.1") {
		releases = append(releases, Release{Version: version})
	}
	testkit.Equal(t, []string{"22.9.0 23.0.0 23.0.1", "22.9.0: 22.10.0 22.11.0 22.11.1", "22.10.0: 22.10.1"},
		drawing(newTree(releases, byNumbers)))
}

// search returns the results that a search has asked for.
func search(t *testing.T, tree Tree, pinned int, truth Results) Results {
	t.Helper()
	results := Results{pinned: truth[pinned]}
	for {
		next := Search{tree, pinned}.Next(results)
		if len(next) == 0 {
			return results
		}
		for _, release := range next {
			results[release] = truth[release]
		}
	}
}

// randomTree has a main line of minor versions, and patches that were published later for some of them.
func randomTree(rng *rand.Rand) Tree {
	var first, later []string
	for minor := range 3 + rng.IntN(60) {
		series := fmt.Sprintf("%d.%d.", 1+minor/15, minor%15)
		early := 1 + rng.IntN(3)
		for patch := range early {
			first = append(first, series+strconv.Itoa(patch))
		}
		for patch := range rng.IntN(2) * rng.IntN(6) {
			later = append(later, series+strconv.Itoa(early+patch))
		}
	}
	return inOrderOfPublication(append(first, later...)...)
}

// randomTruth has one bug, perhaps one fix with any backports, old releases that cannot run, and single broken ones.
func randomTruth(rng *rand.Rand, tree Tree) Results {
	truth, main := Results{}, tree.Lines[0].Members
	introduced := rng.IntN(len(main))
	fixed := introduced + 1 + rng.IntN(len(main)-introduced)
	for place, release := range main {
		truth[release] = contract.Unreproduced
		if introduced <= place && place < fixed {
			truth[release] = contract.Reproduced
		}
	}
	for _, line := range tree.Lines[1:] {
		backport := rng.IntN(2 * len(line.Members))
		for place, release := range line.Members {
			truth[release] = truth[line.Base]
			if place >= backport {
				truth[release] = contract.Unreproduced
			}
		}
	}
	tooOld := rng.IntN(2) * rng.IntN(len(tree.Releases))
	for _, line := range tree.Lines {
		for place, release := range line.Members {
			if release < tooOld || place%2 == 0 && rng.IntN(8) == 0 {
				truth[release] = ""
			}
		}
	}
	return truth
}

func TestSearchFindsWhatTryingEveryReleaseWould(t *testing.T) {
	trials, releases := 0, 0
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 41))
		tree := randomTree(rng)
		truth := randomTruth(rng, tree)
		withBug := slices.DeleteFunc(slices.Sorted(maps.Keys(truth)), func(r int) bool {
			return truth[r] != contract.Reproduced
		})
		if len(withBug) == 0 {
			continue
		}
		pinned := withBug[rng.IntN(len(withBug))]
		results := search(t, tree, pinned, truth)
		want := newHistory(Listing{Tree: tree}, pinned, truth).affected("")
		got := newHistory(Listing{Tree: tree}, pinned, results).affected("")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d (-all +search):\n%s\n%s\n%v\n%v",
				seed, diff, strings.Join(drawing(tree), "\n"), truth, results)
		}
		trials += len(results)
		releases += len(tree.Releases)
	}
	if trials > releases/3 {
		t.Errorf("%d trials for %d releases are too many", trials, releases)
	}
}

func TestSearchPresumesThatOldReleasesDoNotRun(t *testing.T) {
	var versions []string
	truth := Results{}
	for i := range 120 {
		versions = append(versions, fmt.Sprintf("7.%d.0", i))
		if i >= 89 {
			truth[i] = contract.Reproduced
		}
	}
	if trials := len(search(t, inOrderOfPublication(versions...), 100, truth)); trials > 15 {
		t.Errorf("there were %d trials", trials)
	}
}

func TestSearchTriesOnlyTheTipOfASideLineAmongReleasesThatDoNotRun(t *testing.T) {
	tree := inOrderOfPublication("1.0.0", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.0.1", "1.0.2", "1.0.3")
	results := search(t, tree, tree.Newest(), Results{tree.Newest(): contract.Reproduced})
	sideLine := tree.Lines[1]
	testkit.Equal(t, []int{sideLine.Tip()}, slices.DeleteFunc(sideLine.Members, func(r int) bool {
		return !results.isTried(r)
	}))
}
