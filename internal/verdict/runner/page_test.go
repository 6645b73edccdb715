package runner_test

import (
	"reflect"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/browser"
	"github.com/vivarium-tools/genindex/internal/verdict/browser/browsertest"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/runner/runnertest"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

func pageAtURL() runner.Target {
	return runner.Target{Expected: reproduced, Page: &runner.Page{URL: "https://example.com/repro/a/1/"}}
}

func TestFixInABlindBrowserIsUnconfirmed(t *testing.T) {
	for isBlind, want := range map[bool]outcome.Outcome{false: outcome.Verdict{}, true: outcome.UnconfirmedFix{}} {
		b := browsertest.Always(unreproduced)
		b.IsBlind = isBlind
		series := runnertest.Fakes{Browser: b}.Runner(t).Run(t.Context(), pageAtURL())
		testkit.Equal(t, reflect.TypeOf(want).Name(), reflect.TypeOf(series.Outcome).Name())
		testkit.Equal(t, outcome.Counts{Unreproduced: 5}, series.Counts)
		testkit.Equal(t, 1, b.Starts.Load())
	}
}

func TestOneRunInDoubtLeavesTheFixUnconfirmed(t *testing.T) {
	runs := 0
	b := &browsertest.Browser{Play: func(tab *browsertest.Tab) {
		runs++
		if runs == 2 {
			tab.Journal().SetBlind()
		}
		tab.Show(tab.Own(unreproduced, "{}"))
	}}
	series := runnertest.Fakes{Browser: b}.Runner(t).Run(t.Context(), pageAtURL())
	if _, ok := series.Outcome.(outcome.UnconfirmedFix); !ok {
		t.Errorf("the outcome is %#v", series.Outcome)
	}
}

func TestBreachIsNotTriedAgain(t *testing.T) {
	target := pageAtURL()
	target.Page.Identity = page.Identity{Project: "another"}
	series := runnertest.Fakes{Config: runner.Config{Retries: 2}}.Runner(t).Run(t.Context(), target)
	breach, _ := series.Outcome.(outcome.Breach)
	testkit.Contains(t, breach.Failure.Cause, "[wrong-recipe]")
	testkit.Equal(t, 0, len(series.Retried))
}

func TestPageIsTriedAgainInItsOwnBrowserIfTheSharedOneFallsSilent(t *testing.T) {
	b := new(browsertest.Browser)
	b.Play = func(tab *browsertest.Tab) {
		if b.Starts.Load() == 1 {
			b.IsSilent.Store(true)
			tab.Journal().Lose(browser.ErrCrashed)
		}
		tab.Show(tab.Own(reproduced, "{}"))
	}
	series := runnertest.Fakes{Browser: b}.Runner(t).Run(t.Context(), pageAtURL())
	testkit.Equal(t, summary{Claim: reproduced, Counts: outcome.Counts{Reproduced: 1}}, summarize(series))
	testkit.Equal(t, 2, b.Starts.Load())
}

func TestFileThatTheTreeLacksIsTheCause(t *testing.T) {
	plan, err := site.Load(sample.Tree(t, sample.Recipes("1_x/a-1")), nil)
	testkit.Must(t, err)
	b := &browsertest.Browser{Play: func(tab *browsertest.Tab) {
		tab.Fetch(browser.Code, "repro.wasm")
		tab.Show(tab.Own(unreproduced, "{}"))
	}}
	ofRecipe := target.PageOf(plan, plan.Recipes[0])
	ofRecipe.Page.WantsScreenshot = func(claim contract.Verdict) bool { return claim == "" }
	series := runnertest.Fakes{Browser: b}.Runner(t).Run(t.Context(), ofRecipe)
	testkit.Equal(t, finding.Failure{
		Cause: "src/layer1_x/a-1/repro.wasm is missing", Cure: "build the tree first",
		Evidence: []string{`the page says "unreproduced"`},
	}, series.Failure())
	testkit.Equal(t, "a picture", string(series.Screenshot))
}
