package suite

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// A fakeRunner gives each target the outcome of a function. The tests of cmd/verdict use the real one.
type fakeRunner func(runner.Target) runner.Outcome

func (f fakeRunner) Run(_ context.Context, t runner.Target) runner.Outcome   { return f(t) }
func (f fakeRunner) Build(_ context.Context, t runner.Target) runner.Outcome { return f(t) }
func (fakeRunner) Versions() (browser, engine string)                        { return "", "" }

func gives(v contract.Verdict) fakeRunner {
	return func(runner.Target) runner.Outcome { return runner.Outcome{Verdict: v, Document: []byte("a snapshot")} }
}

var reproduces = gives(contract.Reproduced)

// recipes returns a tree with a sound recipe in each directory below src/layer.
func recipes(dirs ...string) testkit.Files {
	recipe := testkit.Files{
		"recipe.json": `{"schema_version": 1, "language": "c", "title": "A"}`,
		"index.html":  "",
		"Dockerfile":  "FROM a:1",
	}
	files := testkit.Files{}
	for _, dir := range dirs {
		for name, content := range recipe {
			files["src/layer"+dir+"/"+name] = content
		}
		if dir[0] == '3' {
			files["src/layer"+dir+"/verdict.json"] = testkit.Snapshot
		}
	}
	return files
}

func open(t *testing.T, files testkit.Files) *settings.Workspace {
	t.Helper()
	w, err := settings.Open(settings.Flags{Root: files.Dir(t)}, func(string) string { return "" })
	testkit.Must(t, err)
	return w
}

// runSuite returns the results and what is concluded from them.
func runSuite(t *testing.T, w *settings.Workspace, opts Options, with fakeRunner) ([]Result, error) {
	t.Helper()
	opts.Jobs, opts.Config.Timeout = max(opts.Jobs, 1), time.Minute
	s, err := Choose(w, opts)
	testkit.Must(t, err)
	report := s.Run(t.Context(), with, func(Progress) {})
	return report.Results, report.Err
}

func brief(results []Result) (lines []string) {
	for _, r := range results {
		remarks := strings.Trim(r.Cause+"; "+strings.Join(r.Notes, "; "), "; ")
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", r.Slug, r.Status, remarks), ": "))
	}
	return lines
}

func statuses(results []Result) map[string]Status {
	all := map[string]Status{}
	for _, r := range results {
		all[r.Slug] = r.Status
	}
	return all
}

func TestStatusIsTheSameWhateverElseIsChosen(t *testing.T) {
	seen := map[Status]bool{}
	for seed := range uint64(150) {
		files, slugs := testkit.RandomTree(rand.New(rand.NewPCG(seed, 0)), 3)
		w := open(t, files)
		all, _ := runSuite(t, w, Options{}, reproduces)
		for _, slug := range slugs {
			alone, _ := runSuite(t, w, Options{Names: []string{slug}}, reproduces)
			if want := statuses(all)[slug]; len(alone) != 1 || alone[0].Status != want {
				t.Fatalf("seed %d: %s is %s among the others, and alone %v", seed, slug, want, brief(alone))
			}
			seen[alone[0].Status] = true
		}
	}
	testkit.Equal(t, map[Status]bool{AsExpected: true, NoVerdict: true, Broken: true}, seen)
}

func TestFaultIsOnlyItsOwnRecipes(t *testing.T) {
	for _, name := range []string{"src/layer3_x/a-3", "src/layer3_x/a-3/recipe.json", "a link"} {
		files := recipes("1_x/a-1", "3_x/a-3")
		if name == "a link" {
			files["src/layer3_x/a-3/data"] = "-> /etc"
		}
		w := open(t, files)
		w.FS = testkit.Unreadable(files.FS(), name)
		results, err := runSuite(t, w, Options{}, reproduces)
		testkit.Equal(t, map[string]Status{"a-1": AsExpected, "a-3": NoVerdict}, statuses(results))
		testkit.Equal(t, "no verdict for 1 recipe", fmt.Sprint(err))
	}
}

func TestSnapshotIsJudgedUnderTheTreesPolicy(t *testing.T) {
	for policy, want := range map[string]Status{
		"":                                      Broken,
		"[severity]\nsnapshot-mismatch = 'off'": AsExpected,
		"[ignore]\na-3 = ['snapshot-mismatch']": AsExpected,
	} {
		files := recipes("3_x/a-3")
		files["genindex.toml"] = policy
		files["src/layer3_x/a-3/verdict.json"] = strings.Replace(testkit.Snapshot, ": 0", ": 1", 1)
		results, _ := runSuite(t, open(t, files), Options{}, nil)
		testkit.Equal(t, want, results[0].Status)
	}
}

func TestSnapshotsAreWrittenOnlyWhenAskedFor(t *testing.T) {
	for write, want := range map[bool]string{false: "", true: "a snapshot"} {
		w := open(t, recipes("2_x/a-2"))
		_, err := runSuite(t, w, Options{WriteSnapshots: write}, reproduces)
		testkit.Must(t, err)
		written, _ := os.ReadFile(w.Root + "/src/layer2_x/a-2/verdict.json") // there may be none
		testkit.Equal(t, want, string(written))
	}
}

func TestJobsSaysHowManyRunAtOnce(t *testing.T) {
	w := open(t, recipes("2_x/a-1", "2_x/a-2", "2_x/a-3", "2_x/a-4", "2_x/a-5", "2_x/a-6"))
	for jobs, want := range map[int]time.Duration{1: 6 * time.Second, 3: 2 * time.Second, 6: time.Second} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now() // of a clock that moves only while all wait
			results, _ := runSuite(t, w, Options{Jobs: jobs}, func(given runner.Target) runner.Outcome {
				time.Sleep(time.Second)
				return reproduces(given)
			})
			testkit.Equal(t, want, time.Since(start))
			testkit.Equal(t, 1000, results[5].DurationMS)
		})
	}
}

func TestRetries(t *testing.T) {
	for _, c := range []struct {
		retries, failures, wantTries int
		then                         contract.Verdict
		want                         string
	}{
		{0, 9, 1, "", "a-2 no-verdict: failure 1"},
		{2, 9, 3, "", "a-2 no-verdict: failure 3; tried 3 times"},
		{2, 2, 3, contract.Reproduced, "a-2 as-expected: on try 3, after no verdict: failure 1"},
		{2, 1, 2, contract.Reproduced, "a-2 as-expected: on try 2, after no verdict: failure 1"},
		{
			2, 0, 1, contract.Unreproduced,
			"a-2 unexpected: unreproduced, but reproduced was expected; confirmed by 5 runs in a row",
		},
	} {
		tries := 0
		opts := Options{Config: runner.Config{Retries: c.retries}}
		results, _ := runSuite(t, open(t, recipes("2_x/a-2")), opts, func(runner.Target) runner.Outcome {
			tries++
			if tries <= c.failures {
				return runner.Outcome{Err: fmt.Errorf("failure %d", tries)}
			}
			return runner.Outcome{Verdict: c.then, Runs: runner.Runs{Unreproduced: 5}}
		})
		testkit.Equal(t, []string{c.want}, brief(results))
		testkit.Equal(t, c.wantTries, tries)
	}
}

func TestChoosing(t *testing.T) {
	w := open(t, recipes("1_x/a-1", "2_x/a-2", "3_x/a-3"))
	for want, opts := range map[string]Options{
		`the tree has no recipe "zzzzzz"`:                    {Jobs: 1, Names: []string{"zzzzzz"}},
		`the tree has no recipe "a-11"; did you mean "a-1"?`: {Jobs: 1, Names: []string{"a-11"}},
		"--layer must be 1, 2 or 3":                          {Jobs: 1, Layers: []int{4}},
		"a-1 is a layer 1 recipe, and publish takes only layer 2": {
			Jobs: 1, Names: []string{"a-2", "a-1"}, Publish: &Publish{Tags: []string{"c1"}},
		},
		target.ErrReplay.Error():      {Jobs: 1, Replay: true},
		"--jobs must be 1 or more":    {},
		"--retries must be 0 or more": {Jobs: 1, Config: runner.Config{Retries: -1}},
	} {
		_, err := Choose(w, opts)
		testkit.Equal(t, want, fmt.Sprint(err))
	}
	results, _ := runSuite(t, w, Options{Layers: []int{1, 3}}, reproduces)
	testkit.Equal(t, map[string]Status{"a-1": AsExpected, "a-3": AsExpected}, statuses(results))

	// A slug's shard may never change, or two releases in one matrix would skip a recipe.
	for number, want := range map[int]map[string]Status{
		1: {},
		2: {"a-1": AsExpected, "a-3": AsExpected},
		3: {"a-2": AsExpected},
	} {
		results, _ := runSuite(t, w, Options{Shard: Shard{number, 3}}, reproduces)
		testkit.Equal(t, want, statuses(results))
	}
}

func TestDrift(t *testing.T) {
	published := map[string]string{
		"1": testkit.Snapshot,
		"2": strings.NewReplacer(`"reproduced"`, `"unreproduced"`, ": 0", ": 1").Replace(testkit.Snapshot),
		"3": "{}",
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if snapshot, ok := published[strings.Split(r.URL.Path, "/")[3]]; ok {
			fmt.Fprint(w, snapshot)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	files := recipes("2_x/a-1", "2_x/a-2", "2_x/a-3", "2_x/a-4")
	files["genindex.toml"] = "pages_url = '" + site.URL + "'"
	results, err := runSuite(t, open(t, files), Options{Drift: true}, reproduces)
	want := map[string]Status{"a-1": AsExpected, "a-2": Drifted, "a-3": Broken, "a-4": AsExpected}
	testkit.Equal(t, want, statuses(results))
	testkit.Equal(t, true, errors.Is(err, ErrContradicted))
}

func TestPublishTakesEitherVerdictAndPushesLatestLast(t *testing.T) {
	var got runner.Target
	opts := Options{Publish: &Publish{Tags: []string{"c1", "latest", "v1", "c1"}, Prefix: "o/n-"}}
	results, err := runSuite(t, open(t, recipes("1_x/a-1", "2_x/a-2")), opts, func(given runner.Target) runner.Outcome {
		got = given
		return gives(contract.Unreproduced)(given)
	})
	testkit.Must(t, err)
	testkit.Equal(t, map[string]Status{"a-2": Unexpected}, statuses(results))
	testkit.Equal(t, "docker.io/o/n-a-2:c1", got.ImageTag)
	testkit.Equal(t, "docker.io/o/n-a-2 [c1 v1 latest]", fmt.Sprint(got.Publish.Name, " ", got.Publish.Tags))
}

func TestEvidenceIsOnlyOfThisRunsFailures(t *testing.T) {
	w, opts := open(t, recipes("2_x/a-2")), Options{Out: t.TempDir()}
	log := strings.Repeat("a", maxLogTail) + "the end"
	results, _ := runSuite(t, w, opts, func(runner.Target) runner.Outcome {
		return runner.Outcome{Err: errors.New("it broke"), Log: log, Document: []byte("no page")}
	})
	testkit.Equal(t, log, testkit.Read(t, opts.Out, results[0].LogFile))
	testkit.Equal(t, log[len("the end"):], results[0].LogTail)

	results, _ = runSuite(t, w, opts, reproduces)
	testkit.Equal(t, "", results[0].LogFile)
	testkit.Equal(t, nil, testkit.Names(t, opts.Out+"/logs"))
}

func TestErrorThatMayHideARecipeFailsOnlyARunOfAll(t *testing.T) {
	files := recipes("2_x/a-2")
	files["src/layer3_x"] = "-> nowhere"
	w := open(t, files)
	_, err := runSuite(t, w, Options{}, reproduces)
	testkit.Contains(t, fmt.Sprint(err), "a part of the tree could not be run")
	_, err = runSuite(t, w, Options{Names: []string{"a-2"}}, reproduces)
	testkit.Must(t, err)
}

func TestSnapshotOfAFailedReplayIsNoVerdict(t *testing.T) {
	files := recipes("3_x/a-3")
	failed := strings.NewReplacer(`"reproduced"`, `"unreproduced"`, ": 0", ": 1").Replace(testkit.Snapshot)
	files["src/layer3_x/a-3/verdict.json"] = failed
	results, _ := runSuite(t, open(t, files), Options{}, nil)
	testkit.Contains(t, brief(results)[0], "a-3 no-verdict: in the snapshot, the replay failed with exit code 1")
}

func TestReportNamesTheCommitAndCountsProgress(t *testing.T) {
	w := open(t, recipes("2_x/a-1", "2_x/a-2"))
	git := func(args ...string) string {
		args = append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
		return testkit.Run(t, w.Root, 0, exec.Command(testkit.Need(t, "git"), args...)).Stdout
	}
	git("init")
	git("commit", "--allow-empty", "--no-gpg-sign", "--message=first")
	s, err := Choose(w, Options{Jobs: 1, Out: t.TempDir()})
	testkit.Must(t, err)
	var told []string
	report := s.Run(t.Context(), reproduces, func(p Progress) { told = append(told, fmt.Sprint(p.Done, p.Running)) })
	testkit.Equal(t, git("rev-parse", "HEAD"), report.Commit+"\n")
	testkit.Equal(t, false, report.IsPublish)
	testkit.Equal(t, []string{"0 [a-1]", "1 []", "1 [a-2]", "2 []"}, told)
}

func TestSeriesThatHasHadItsRetriesIsNotBegunAgain(t *testing.T) {
	tries, opts := 0, Options{Config: runner.Config{Retries: 2}}
	results, _ := runSuite(t, open(t, recipes("2_x/a-2")), opts, func(given runner.Target) runner.Outcome {
		tries++
		testkit.Equal(t, contract.Reproduced, given.Expected)
		return runner.Outcome{Err: errors.New("it broke"), OutOfRetries: true, Runs: runner.Runs{Unreproduced: 2}}
	})
	testkit.Equal(t, "1 no-verdict {0 2}", fmt.Sprint(tries, " ", results[0].Status, " ", results[0].Runs))
}

func TestFailureWithNoCureGetsTheNextStep(t *testing.T) {
	w := open(t, recipes("2_x/a-1"))
	for _, c := range []struct{ out, log, want string }{
		{"", "a log", "run it again with --out, and read its log"},
		{t.TempDir(), "a log", "read its log"},
		{t.TempDir(), "", "run it again"},
	} {
		fails := func(runner.Target) runner.Outcome { return runner.Outcome{Err: errors.New("it broke"), Log: c.log} }
		results, _ := runSuite(t, w, Options{Out: c.out}, fails)
		testkit.Equal(t, c.want, results[0].Cure)
	}
}
