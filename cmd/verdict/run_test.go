//go:build linux

package main

import (
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/testkit"
)

func recipeTree(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	testkit.Write(t, root+"/genindex.toml", `repo = "o/n"`)
	return root
}

// newSlug returns one that no other test has. The image that is built for it is removed at the end.
func newSlug(t *testing.T) string {
	t.Helper()
	slug := "box-x" + strings.ToLower(rand.Text()[:8])
	t.Cleanup(func() { _ = exec.Command("podman", "rmi", "localhost/verdict/"+slug).Run() }) // there may be none
	return slug
}

func writeRecipe(t *testing.T, root string, layer int, slug, members string, files testkit.Files) {
	t.Helper()
	files["recipe.json"] = fmt.Sprintf(`{"schema_version": 1, "language": "c", "title": "<i>%s</i>"%s}`, slug, members)
	for name, content := range files {
		testkit.Write(t, fmt.Sprintf("%s/src/layer%d_x/%s/%s", root, layer, slug, name), content)
	}
}

func writeContainer(t *testing.T, root, slug, base, script string) {
	t.Helper()
	writeRecipe(t, root, 2, slug, "", testkit.Files{
		"Dockerfile": "FROM " + base + "\nCOPY run.sh /run.sh\nCMD [\"sh\", \"/run.sh\"]\n",
		"run.sh":     "# " + slug + "\n" + script,
	})
}

func snapshotOf(verdict string, code int) string {
	return strings.Replace(published, `"reproduced","exit_code":0`, fmt.Sprintf(`%q,"exit_code":%d`, verdict, code), 1)
}

type row struct {
	Slug, Status, Message        string
	Verdict, Expected, Published string
}

func rows(t *testing.T, dir string) []row {
	t.Helper()
	return decode[struct{ Recipes []row }](t, testkit.Read(t, dir, "report.json")).Recipes
}

func TestRunTheExample(t *testing.T) {
	t.Parallel()
	root := exampleOn(t, image(t, ""))
	t.Cleanup(func() { podman(t, "rmi", "localhost/verdict/abacus-locale-comma", "localhost/verdict/torn-counter") })
	times := regexp.MustCompile(`[\d.]+m?s | +`)
	out := testkit.Run(t, root, 0, browsing(t, "run"))
	example := testkit.Example(t, "docs/run.md", "text", "STATUS")
	testkit.Equal(t, times.ReplaceAllString(example, ""), times.ReplaceAllString(out.Stdout, ""))
	testkit.Equal(t, 4, strings.Count(out.Stderr, "\n"))

	testkit.Contains(t, testkit.Run(t, root, 2, exec.Command("verdict", "run", "--replay")).Stderr, "needs privileges")
	dir := root + "/src/layer3_replay/torn-counter"
	cmd := exec.Command("verdict", "run", ".", "--replay", "--engine-arg=--cap-add=SYS_PTRACE", "--write-snapshots")
	testkit.Run(t, dir, 0, cmd)
	snapshot := testkit.Read(t, dir, "verdict.json")
	testkit.Contains(t, snapshot, `"ghcr.io/example/catalogue-torn-counter:latest"`, "the reader saw 0")
}

func TestRunGivesEveryStatus(t *testing.T) {
	t.Parallel()
	root, out, base := recipeTree(t), t.TempDir(), image(t, "")
	want := map[string][2]string{} // by slug: the status, the verdict and the published one; a part of the message
	page := func(slug, outcome, mention string, pairs ...string) {
		html := conforming(t, append(pairs, "issue: 1", "issue: "+slug[len(slug)-1:])...)
		writeRecipe(t, root, 1, slug, "", testkit.Files{"index.html": html})
		want[slug] = [2]string{outcome, mention}
	}
	page("abacus-1", "as-expected reproduced", "")
	page("abacus-2", "unexpected unreproduced", "in recipe.json; confirmed by 2 runs",
		"===", "!==",
		"element.textContent", `__VIVARIUM_VERDICT_MESSAGE__ = "<script>x()<\/script>"; element.textContent`,
		"__VIVARIUM_VERDICT_M", "globalThis.__VIVARIUM_VERDICT_M")
	page("quill-3", "broken", "bug.project")
	page("abacus-51", "broken", "bug.issue is 1")
	page("abacus-4", "no-verdict", "src/layer1_x/abacus-4/repro.js is missing",
		`type="module">`, `type="module" src="repro.js">`)

	site := testkit.Files{}
	container := func(outcome, mention, script, snapshot string) string {
		slug := newSlug(t)
		writeContainer(t, root, slug, base, script)
		want[slug] = [2]string{outcome, mention}
		site["/repro/"+strings.Replace(slug, "-", "/", 1)+"/verdict.json"] = snapshot
		return slug
	}
	container("as-expected reproduced reproduced", "", showsBug, published)
	container("as-expected reproduced", "not yet published", showsBug, "")
	container("drifted reproduced unreproduced", "the site says unreproduced", showsBug, snapshotOf("unreproduced", 1))
	container("no-verdict reproduced", "status 403", showsBug, "403")
	const hostile = `printf '</pre><script>x()</script> \033[2J \001 ]]>\n::error::##[error]\n'; `
	fixed := container("unexpected unreproduced reproduced", "", hostile+showsFix, published)
	container("no-verdict", "exit code 2 is neither", "exit 2", "")
	unbuildable := container("no-verdict", "Dockerfile does not build", "", "")
	testkit.Write(t, root+"/src/layer2_x/"+unbuildable+"/Dockerfile", "FROM "+base+"\nCOPY absent /\n")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body := site[r.URL.Path]; len(body) > len("403") {
			_, _ = io.WriteString(w, body)
		} else {
			w.WriteHeader(map[string]int{"": 404, "403": 403}[body])
		}
	}))
	defer server.Close()

	for slug, c := range map[string][3]string{
		"trace-1": {published, "as-expected reproduced", "not replayed"},
		"trace-2": {snapshotOf("unreproduced", 1), "no-verdict", "the replay failed"},
		"trace-3": {snapshotOf("pass", 0), "broken", "old name"},
		"trace-4": {snapshotOf("reproduced", 1), "broken", "exit code 1"},
	} {
		writeRecipe(t, root, 3, slug, "", testkit.Files{"verdict.json": c[0]})
		want[slug] = [2]string{c[1], c[2]}
	}
	guests := `, "expected_runtime": "formicarium", "guests": [` + testkit.Guest("baseline", false) + `]`
	writeRecipe(t, root, 3, "trace-5", guests, testkit.Files{})
	want["trace-5"] = [2]string{"skipped", "pending"}
	writeRecipe(t, root, 3, "trace-6", `, "tags": 1`, testkit.Files{})
	want["trace-6"] = [2]string{
		"no-verdict", `trace-6/recipe.json:1: "tags" must be an array of strings, found 1`,
	}

	testkit.Write(t, out+"/screenshots/abacus-1.png", "an earlier run's")
	cmd := browsing(t, "run", "--drift", "--pages-url", server.URL, "--out", out, "--timeout=2m", "--confirm=2")
	cmd.Env = append(cmd.Env, "GITHUB_STEP_SUMMARY="+out+"/summary.md")
	printed := testkit.Run(t, root, 1, cmd)
	got := rows(t, out)
	testkit.Equal(t, len(want), len(got))
	for _, r := range got {
		words := strings.Fields(fmt.Sprintln(r.Slug, r.Status, r.Verdict, r.Published))
		testkit.Equal(t, r.Slug+" "+want[r.Slug][0], strings.Join(words, " "))
		testkit.Contains(t, r.Message, want[r.Slug][1])
	}
	testkit.Equal(t, "abacus-1 trace-6", got[0].Slug+" "+got[len(got)-1].Slug)
	line := strings.Split(printed.Stdout, "\n")[3]
	testkit.Equal(t, "unexpected abacus-2", strings.Join(strings.Fields(line)[:2], " "))
	testkit.Contains(t, testkit.Read(t, out, "summary.md"),
		"| **unexpected** | `abacus-2` | 1 | `unreproduced, but", "> ```text\n> <script>x()</script>\n")
	screenshots := testkit.Names(t, out+"/screenshots")
	testkit.Equal(t, []string{"abacus-2.png", "abacus-4.png", "abacus-51.png", "quill-3.png"}, screenshots)
	testkit.Contains(t, testkit.Read(t, out, "logs", fixed+".txt"), "\x1b[2J")

	var tests struct {
		Failures []string `xml:"testsuite>testcase>failure"`
		Errors   []string `xml:"testsuite>testcase>error"`
		Skipped  []string `xml:"testsuite>testcase>skipped"`
	}
	testkit.Must(t, xml.Unmarshal([]byte(testkit.Read(t, out, "junit.xml")), &tests))
	testkit.Equal(t, [3]int{7, 6, 1}, [3]int{len(tests.Failures), len(tests.Errors), len(tests.Skipped)})
	checkReportPage(t, out+"/report.html")
}

func checkReportPage(t *testing.T, path string) {
	tab := newTab(t)
	testkit.Must(t, tab.Navigate(t.Context(), "file://"+path))
	var seen string
	eventually(t, func() bool {
		// The pictures load lazily, once their sections are open.
		seen, _ = tab.Evaluate(t.Context(), `document.readyState !== "complete" ||
			![...document.images].every((i) => (i.loading = "eager") && i.complete) ? "" : [
			document.querySelector("h1").textContent, document.querySelector("section b").textContent,
			document.querySelectorAll("script, i").length + " injected",
			[...document.images].filter((i) => i.naturalWidth).length + " pictures",
			document.body.textContent].join("; ")`)
		return seen != ""
	})
	testkit.Contains(t, seen,
		"2 of 18 recipes may be fixed upstream; ", "6 have no verdict; abacus-2; 0 injected; 4 pictures",
		`</pre><script>x()</script> \x1b[2J`, "<i>abacus-2</i>")
	testkit.Equal(t, nil, tab.Journal().ConsoleErrors())
}

func TestRunChooses(t *testing.T) {
	t.Parallel()
	root := recipeTree(t)
	for i := range 30 {
		writeRecipe(t, root, 3, fmt.Sprint("trace-", i), "", testkit.Files{"verdict.json": published})
	}
	writeRecipe(t, root, 1, "page-1", "", testkit.Files{"index.html": ""})
	writeRecipe(t, root, 2, "box-1", "", testkit.Files{"Dockerfile": "FROM scratch"})
	run := func(code int, args ...string) (slugs []string) {
		out := t.TempDir()
		cmd := exec.Command("verdict", append([]string{"run", "--out", out}, args...)...)
		testkit.Must(t, os.Symlink(testkit.Need(t, "git"), out+"/git"))
		cmd.Env = []string{"PATH=" + out} // layer 3 needs neither an engine nor a browser
		testkit.Run(t, root, code, cmd)
		for _, r := range rows(t, out) {
			slugs = append(slugs, r.Slug)
		}
		return slugs
	}
	all, first := run(0, "--layer=3"), run(0, "--layer=3", "--shard=1/3")
	second, third := run(0, "--layer=3", "--shard=2/3"), run(0, "--layer=3", "--shard=3/3")
	testkit.Equal(t, all, slices.Sorted(slices.Values(slices.Concat(first, second, third))))
	writeRecipe(t, root, 3, "a-new-one", "", testkit.Files{"verdict.json": published})
	isNew := func(slug string) bool { return slug == "a-new-one" }
	testkit.Equal(t, first, slices.DeleteFunc(run(0, "--layer=3", "--shard=1/3"), isNew))

	testkit.Equal(t, []string{"trace-1", "trace-2"}, run(0, "trace-2", "src/layer3_x/trace-1/"))
	testkit.Equal(t, nil, run(2, "trace-1", "--layer=1"))
	testkit.Equal(t, []string{"box-1", "trace-1"}, run(2, "trace-1", "box-1"))
	testkit.Contains(t, testkit.Run(t, root, 2, exec.Command("verdict", "run", "bx-1")).Stderr, `did you mean "box-1"`)
	testkit.Must(t, os.Symlink("nowhere", root+"/src/layer3_x/lost-1"))
	run(2, "--layer=3")
}

func TestInterruptedRunReportsWhatFinished(t *testing.T) {
	t.Parallel()
	root, out, base, slug := recipeTree(t), t.TempDir(), image(t, ""), newSlug(t)
	writeRecipe(t, root, 1, "abacus-1", "", testkit.Files{"index.html": conforming(t)})
	writeContainer(t, root, slug, base, "echo >/out/started; sleep 600")
	writeRecipe(t, root, 3, "trace-1", "", testkit.Files{"verdict.json": published})
	cmd := browsing(t, "run", "--jobs=1", "--out", out, "--engine-arg=--volume="+out+":/out")
	wait := testkit.Start(t, root, cmd)
	eventually(t, func() bool { return slices.Contains(testkit.Names(t, out), "started") })
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	wait(2)
	testkit.Equal(t, []row{
		{"abacus-1", "as-expected", "", "reproduced", "reproduced", ""},
		{slug, "no-verdict", "interrupted", "", "reproduced", ""},
		{"trace-1", "no-verdict", "interrupted before it began", "", "reproduced", ""},
	}, rows(t, out))
	testkit.Equal(t, "", containers(t, "localhost/verdict/"+slug))
}

func TestBuildThatTimesOutLeavesNothing(t *testing.T) {
	t.Parallel()
	w, root, slug := podmanOfItsOwn(t), recipeTree(t), newSlug(t)
	dockerfile := "FROM " + w.load(t, image(t, "")) + "\nRUN sleep 600; echo " + slug + "\n"
	writeRecipe(t, root, 2, slug, "", testkit.Files{"Dockerfile": dockerfile})
	out := testkit.Run(t, root, 2, w.command("verdict", "run", "--timeout=10s"))
	testkit.Contains(t, out.Stdout, "timed out after 10s")
	eventually(t, func() bool { return processes(slug) == nil })
	testkit.Equal(t, "", w.run(t, "ps", "--all", "--external", "--quiet"))
}

func TestBuildThatIsInterruptedBetweenStepsLeavesNothing(t *testing.T) {
	t.Parallel()
	w, root, slug := podmanOfItsOwn(t), recipeTree(t), newSlug(t)
	dockerfile := "FROM " + w.load(t, image(t, "")) + strings.Repeat("\nRUN echo >>/steps\nENV A=${A}a", 50)
	writeRecipe(t, root, 2, slug, "", testkit.Files{"Dockerfile": dockerfile})
	workingContainers := func() []string { return strings.Fields(w.run(t, "ps", "--all", "--external", "--quiet")) }

	cmd := w.command("verdict", "run", "--engine=podman")
	wait := testkit.Start(t, root, cmd)
	eventually(t, func() bool { return len(workingContainers()) > 2 })
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	testkit.Contains(t, wait(2).Stdout, "interrupted")
	testkit.Equal(t, []string{}, workingContainers())
}
