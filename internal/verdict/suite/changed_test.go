package suite

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// committed returns a tree below the top of a checkout, with the branch "base" at its one commit.
func committed(t *testing.T) (root string, git func(...string)) {
	t.Helper()
	files := testkit.Files{".gitignore": "*.log"}
	for name, content := range recipes("1_x/a-1", "1_x/a-2", "2_x/b-3", "2_x/b-4") {
		files["tree/"+name] = content
	}
	files["tree/src/layer1_x/_shared/a.js"] = ""
	top := files.Dir(t)
	git = func(args ...string) {
		t.Helper()
		as := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		testkit.Run(t, top, 0, exec.Command(testkit.Need(t, "git"), append(as, args...)...))
	}
	git("init", "--initial-branch=main")
	git("add", ".")
	git("commit", "--message=first")
	git("branch", "base")
	return top + "/tree", git
}

func TestChangedSince(t *testing.T) {
	const all = "a-1 a-2 b-3 b-4"
	for _, c := range []struct {
		change   string // a path to write, or with a minus to remove
		allPages bool
		want     string
	}{
		{"README.md", false, ""},
		{"src/layer1_x/a-1/index.html", false, "a-1"},
		{"src/layer2_x/b-3/new é.txt", false, "b-3"},
		{"src/layer2_x/b-3/debug.log", false, ""},
		{"-src/layer2_x/b-3/index.html", false, "b-3"},
		{"-src/layer2_x/b-3", false, ""},
		{"src/layer2_x/pin.json", false, "b-3 b-4"},
		{"src/layer1_x/_shared/a.js", false, "a-1 a-2"},
		{"src/layer1_x/_shared/a.js", true, all},
		{"-src/layer1_x/_shared", true, all},
		{"src/layer1_x/scripts/build.ts", true, "a-1 a-2"},
		{"genindex.toml", false, all},
	} {
		root, _ := committed(t)
		if name, isGone := strings.CutPrefix(c.change, "-"); isGone {
			testkit.Must(t, os.RemoveAll(root+"/"+name))
		} else {
			testkit.Write(t, root+"/"+name, "# changed")
		}
		opts := Options{ChangedSince: "base", AllPages: c.allPages}
		results, err := runSuite(t, sample.With(t, settings.Flags{Root: root}), opts, reproduces)
		testkit.Must(t, err)
		slugs := slices.Sorted(maps.Keys(statuses(results)))
		testkit.Equal(t, c.change+": "+c.want, c.change+": "+strings.Join(slugs, " "))
	}
}

func TestChangedSinceComparesWithTheMergeBaseOrRefuses(t *testing.T) {
	root, git := committed(t)
	for branch, slug := range map[string]string{"base": "b-3", "main": "b-4"} {
		git("checkout", branch)
		testkit.Write(t, root+"/src/layer2_x/"+slug+"/Dockerfile", "FROM a:2")
		git("commit", "--all", "--message=second")
	}
	git("checkout", "main")
	results, _ := runSuite(t, sample.With(t, settings.Flags{Root: root}), Options{ChangedSince: "base"}, reproduces)
	testkit.Equal(t, map[string]Status{"b-4": AsExpected}, statuses(results))

	shallow := t.TempDir()
	git("clone", "--depth=1", "--no-single-branch", "file://"+filepath.Dir(root), shallow)
	for ref, root := range map[string]string{
		"origin/base":           shallow + "/tree",
		"nothing":               root,
		"--all":                 root,
		strings.Repeat("0", 40): root,
	} {
		_, err := Choose(sample.With(t, settings.Flags{Root: root}), Options{Jobs: 1, ChangedSince: ref})
		testkit.Contains(t, fmt.Sprint(err), "no merge base", "fetch-depth: 0")
	}
}

func TestPublishReusesWhatHasNotChanged(t *testing.T) {
	root, _ := committed(t)
	for _, name := range []string{
		"src/layer2_x/b-3/new", "src/layer2_x/b-4/verdict.json", "src/layer2_x/pin.json", "genindex.toml",
	} {
		testkit.Write(t, root+"/"+name, "")
	}
	var got []string
	opts := Options{ChangedSince: "base", Publish: &Publish{Tags: []string{"c1"}, Prefix: "r.example.com/"}}
	_, err := runSuite(t, sample.With(t, settings.Flags{Root: root}), opts, func(given runner.Target) runner.Outcome {
		got = append(got, fmt.Sprint(given.ImageTag, given.Publish.Tags, given.Publish.Reuse))
		return reproduces(given)
	})
	testkit.Must(t, err)
	testkit.Equal(t, []string{
		"r.example.com/b-3:c1[c1 latest]",
		"r.example.com/b-4:latest[latest]r.example.com/b-4:latest",
	}, got)
}

func TestGuestsAreSkippedInWebKit(t *testing.T) {
	files := recipes("1_x/a-1")
	files["src/layer1_x/formicarium.pin.json"] = "{}"
	files["src/layer1_x/a-1/recipe.json"] = `{"schema_version": 1, "language": "c", "title": "A", ` +
		`"expected_runtime": "formicarium", "guests": [` + testkit.Guest("baseline", true) + "]}"
	for browser, want := range map[string]Status{"webkit": Skipped, "firefox": AsExpected} {
		results, _ := runSuite(t, open(t, files), Options{Config: runner.Config{Browser: browser}}, reproduces)
		testkit.Equal(t, want, results[0].Status)
	}
}
