package suite

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
)

func historyOf(ctx context.Context, t *testing.T, dir string, all bool, with fakeRunner) History {
	t.Helper()
	files := recipes(dir)
	files["src/layer"+dir+"/pin.js"] = "lib@2"
	s, err := Choose(open(t, files), Options{Jobs: 1, Config: runner.Config{Timeout: time.Minute}})
	testkit.Must(t, err)
	source := versions.Source{Pin: "lib@{}", List: []string{"1", "2", "3", "4", "5"}}
	h, err := s.History(ctx, with, Question{Source: source, All: all, Say: func(string) {}})
	testkit.Must(t, err)
	return h
}

// byRelease gives each release the verdict of its letter: x has the bug, o has not, ? is unconfirmed, and any other
// gives none.
func byRelease(letters string) fakeRunner {
	verdicts := map[byte]contract.Verdict{'x': contract.Reproduced, 'o': contract.Unreproduced}
	return func(given runner.Target) runner.Outcome {
		pin := string(given.Edits["pin.js"])
		letter := letters[pin[4]-'1']
		if verdict := verdicts[letter]; verdict != "" {
			return runner.Outcome{Verdict: verdict, ImageID: pin}
		}
		if letter == '?' {
			return runner.Outcome{Verdict: contract.Unreproduced, ImageID: pin, Doubt: "a.key stayed out"}
		}
		return runner.Outcome{Err: errors.New("it does not install")}
	}
}

func TestHistory(t *testing.T) {
	for _, c := range []struct {
		letters string
		all     bool
		want    string
	}{
		{"oxxoo", false, "[{1 2 true true} {3 4 false true}] <nil>"},
		{"xxoox", false, "[] <nil>"},
		{"xxoox", true, "[{2 3 false true} {4 5 true true}] <nil>"},
		{"xx.oo", false, "[{2 4 false false}] <nil>"},
		{"xxoo.", false, "[{2 3 false true}] the newest release has no verdict: it does not install"},
		{"xx??o", false, "[{2 5 false false}] <nil>"},
		{"xx???", false, "[] the newest release has no verdict: unconfirmed: a.key stayed out"},
		{"xoxxx", false, "[] the pinned version, 2, does not reproduce"},
		{"x.xxx", false, "[] it does not install"},
	} {
		h := historyOf(t.Context(), t, "2_x/a-1", c.all, byRelease(c.letters))
		testkit.Contains(t, fmt.Sprint(c.letters, " ", h.Changes, " ", h.Err), c.letters+" "+c.want)
	}
}

func TestPinThatNeverRunsIsNoAnswer(t *testing.T) {
	sameImage := func(runner.Target) runner.Outcome {
		return runner.Outcome{Verdict: contract.Reproduced, ImageID: "one"}
	}
	ofImage := historyOf(t.Context(), t, "2_x/a-1", false, sameImage)
	testkit.Contains(t, fmt.Sprint(ofImage.Err), "build the pinned image")
	ofPage := historyOf(t.Context(), t, "1_x/a-1", false, reproduces)
	testkit.Contains(t, fmt.Sprint(ofPage.Err), "requests no file that the pin changes")
	var served []string
	h := historyOf(t.Context(), t, "1_x/a-1", false, func(given runner.Target) runner.Outcome {
		served = append(served, get(t, given.URL+"pin.js"))
		return reproduces(given)
	})
	testkit.Equal(t, "[lib@2 lib@5 lib@1] <nil>", fmt.Sprint(served, " ", h.Err))
}

func TestInterruptedSearchReportsWhatIsKnown(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	h := historyOf(ctx, t, "2_x/a-1", false, func(given runner.Target) runner.Outcome {
		if !given.IsReference {
			interrupt(errors.New("interrupted"))
		}
		return byRelease("oxxoo")(given)
	})
	testkit.Equal(t, "[{2 5 false false}] <nil> interrupted", fmt.Sprint(h.Changes, " ", h.Fixed, " ", h.Err))
}

func TestLatestRunsOnlyPinnedRecipesOnTheirNewestRelease(t *testing.T) {
	index := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"versions": ["1", "2", "3"]}`)
	}))
	defer index.Close()
	t.Setenv("PIP_INDEX_URL", index.URL)
	files := recipes("2_x/a-1", "2_x/a-2", "2_x/a-3")
	files["src/layer2_x/a-3/notes.txt"] = "lib==1"
	files["genindex.toml"] = "[versions]\n" +
		"a-1 = {pin = 'FROM a:{}', from = 'pypi:a'}\n" +
		"a-3 = {pin = 'lib=={}', from = 'pypi:a'}"
	results, _ := runSuite(t, open(t, files), Options{Latest: true}, func(given runner.Target) runner.Outcome {
		o := runner.Outcome{Verdict: contract.Reproduced, ImageID: "of " + string(given.Edits["Dockerfile"])}
		if o.ImageID == "of FROM a:3" {
			o.Verdict = contract.Unreproduced
		}
		return o
	})
	var got []string
	for _, r := range results {
		got = append(got, r.Name()+" "+string(r.Status))
	}
	testkit.Equal(t, []string{"a-1@3 unexpected", "a-2 as-expected", "a-3@3 no-verdict"}, got)
}
