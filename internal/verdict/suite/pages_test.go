package suite

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

func get(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testkit.Must(t, err)
	answer, err := http.DefaultClient.Do(request)
	testkit.Must(t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	testkit.Must(t, err)
	return string(body)
}

func TestEveryPageIsHeldToTheRecipesVerdict(t *testing.T) {
	files := recipes("1_x/a-1", "2_x/a-2", "3_x/a-3", "1_x/a-4")
	files["src/layer1_x/a-1/i18n.ja.json"] = ""
	files["src/layer1_x/a-1/index.ja.html"] = ""
	files["src/layer1_x/_shared/_test/index.html"] = ""
	w := open(t, files)
	var opened []string
	opts := Options{AllPages: true, Pages: []string{w.Root + "/src/layer1_x/_shared/_test"}}
	results, _ := runSuite(t, w, opts, func(given runner.Target) runner.Outcome {
		_, dir, isPage := strings.Cut(given.URL, "/vivarium/")
		if isPage {
			opened = append(opened, dir)
		}
		switch dir {
		case "repro/a/1/":
			return runner.Outcome{
				Verdict: contract.Unreproduced,
				Report:  &page.Report{Message: "it is fine"},
				Runs:    runner.Runs{Unreproduced: 5},
			}
		case "ja/repro/a/1/":
			return runner.Outcome{Verdict: contract.Reproduced, Report: &page.Report{Detail: "it is not"}}
		case "repro/a/2/":
			testkit.Equal(t, "a snapshot", get(t, given.URL+"verdict.json"))
			get(t, given.URL+"a.png")
		case "repro/a/3/":
			testkit.Equal(t, testkit.Snapshot, get(t, given.URL+"verdict.json"))
		case "repro/a/4/":
			return runner.Outcome{Report: &page.Report{Problems: []page.Problem{{Code: "meta-tag", Message: "no tag"}}}}
		}
		return reproduces(given)
	})
	testkit.Equal(t, []string{
		"repro/a/1/", "ja/repro/a/1/", "repro/a/4/", "repro/a/2/", "repro/a/3/", "repro/a/_shared/_test/",
	}, opened)
	testkit.Equal(t, []string{
		"a-1 broken: src/layer1_x/a-1/index.ja.html gives reproduced, but the recipe is unreproduced; " +
			"confirmed by 5 runs in a row; unreproduced, but reproduced was expected",
		"a-4 broken: no tag [meta-tag]",
		"a-2 broken: src/layer2_x/a-2/a.png is missing",
		"a-3 as-expected: not replayed: this is the snapshot of 2026-01-31T12:00:00Z",
		"src/layer1_x/_shared/_test as-expected",
	}, brief(results))
}

func TestMissingFileFailsAPageOnlyUnderAllPages(t *testing.T) {
	for allPages, want := range map[bool]Status{false: AsExpected, true: Broken} {
		w := open(t, recipes("1_x/a-1"))
		results, _ := runSuite(t, w, Options{AllPages: allPages}, func(given runner.Target) runner.Outcome {
			get(t, given.URL+"a.png")
			return runner.Outcome{Verdict: contract.Reproduced, Doubt: "it is blind"}
		})
		testkit.Equal(t, want, results[0].Status)
	}
}

func TestTranslationIsOpenedInEveryLayer(t *testing.T) {
	files := recipes("1_x/a-1", "2_x/a-2", "3_x/a-3")
	for n := 1; n <= 3; n++ {
		dir := fmt.Sprintf("src/layer%d_x/a-%[1]d/", n)
		files[dir+"i18n.ja.json"], files[dir+"index.ja.html"] = "", ""
	}
	var opened []string
	_, err := runSuite(t, open(t, files), Options{AllPages: true}, func(given runner.Target) runner.Outcome {
		if _, dir, ok := strings.Cut(given.URL, "/ja/"); ok {
			opened = append(opened, dir)
		}
		return reproduces(given)
	})
	testkit.Must(t, err)
	testkit.Equal(t, []string{"repro/a/1/", "repro/a/2/", "repro/a/3/"}, opened)
}

func TestBrokenRecipeIsNotRetried(t *testing.T) {
	tries, opts := 0, Options{Config: runner.Config{Retries: 2}}
	results, _ := runSuite(t, open(t, recipes("1_x/a-1")), opts, func(runner.Target) runner.Outcome {
		tries++
		return runner.Outcome{Report: &page.Report{Problems: []page.Problem{{Code: "meta-tag"}}}}
	})
	testkit.Equal(t, "1 broken", fmt.Sprint(tries, " ", results[0].Status))
}
