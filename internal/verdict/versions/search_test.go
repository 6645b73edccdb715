package versions

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func numbered(n int) (releases []string) {
	for i := range n {
		releases = append(releases, strconv.Itoa(i))
	}
	return releases
}

// search returns the verdicts that a search has asked for, with the pinned one.
func search(
	t *testing.T, releases []string, pinned int, truth map[string]contract.Verdict,
) map[string]contract.Verdict {
	t.Helper()
	known := map[string]contract.Verdict{releases[pinned]: contract.Reproduced}
	Search(releases, pinned, func(version string) contract.Verdict {
		if _, isTried := known[version]; isTried {
			t.Fatalf("%s is tried twice", version)
		}
		known[version] = truth[version]
		return truth[version]
	})
	return known
}

func TestSearchFindsWhatTryingEveryVersionWould(t *testing.T) {
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 35))
		releases, gaps := numbered([]int{1 + rng.IntN(12), 200}[seed%2]), []float64{0, 0.2, 0.8}[seed%3]
		pinned := rng.IntN(len(releases))
		first, last := rng.IntN(pinned+1), pinned+rng.IntN(len(releases)-pinned)
		truth := map[string]contract.Verdict{}
		for i, version := range releases {
			if i != pinned && rng.Float64() < gaps {
				continue
			}
			truth[version] = contract.Unreproduced
			if first <= i && i <= last {
				truth[version] = contract.Reproduced
			}
		}
		known := search(t, releases, pinned, truth)
		testkit.Equal(t, Changes(releases, truth), Changes(releases, known))
		if _, isTried := known[releases[len(releases)-1]]; !isTried || gaps == 0 && len(known) > 20 {
			t.Fatalf("seed %d: %d versions were tried: %v", seed, len(known), known)
		}
	}
}

func TestSearchStepsOverManyReleasesThatNoLongerInstall(t *testing.T) {
	releases, truth := numbered(200), map[string]contract.Verdict{}
	for i, version := range releases[150:] {
		truth[version] = []contract.Verdict{contract.Unreproduced, contract.Reproduced}[i/30]
	}
	testkit.Equal(t, true, len(search(t, releases, 199, truth)) <= 20)
}

func TestBounds(t *testing.T) {
	byMark := map[rune]contract.Verdict{'x': contract.Reproduced, 'o': contract.Unreproduced}
	// A release has the bug (x), has not (o), or is a gap.
	for history, want := range map[string]string{
		"oxxo": "1 3", "xxo": "- 2", "oxx": "1 -", "x": "- -", "o.xo": "- 3", "ox.o": "1 -", ".xo": "- 2", ".ox": "2 -",
		"oxoxo": "1 2", "xox": "- 1", "x.oxo": "- -",
	} {
		releases, verdicts := numbered(len(history)), map[string]contract.Verdict{}
		for i, mark := range history {
			verdicts[releases[i]] = byMark[mark]
		}
		introduced, fixed := Bounds(Changes(releases, verdicts))
		testkit.Equal(t, history+want, history+*cmp.Or(introduced, new("-"))+" "+*cmp.Or(fixed, new("-")))
	}
}
