//go:build unix

package scaffold_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/genindex/scaffold"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

const overlay = "docs/site/_data/projects.json"

// start returns the root of a new catalogue with one recipe.
func start(t *testing.T, q scaffold.Request) string {
	t.Helper()
	root := testkit.Files{"README.md": "# Bugs", "LICENSE": "", ".gitignore": ""}.Dir(t)
	_, err := q.Run(sample.With(t, settings.Flags{Root: root, Repo: "o/bugs", MayBeEmpty: true}))
	testkit.Must(t, err)
	return root
}

func TestNewCatalogueNeedsItsRepository(t *testing.T) {
	t.Chdir(testkit.Files{"README.md": "# Bugs"}.Dir(t))
	q := scaffold.Request{Issue: "o/a#1", Layer: 2}
	_, err := q.Run(sample.With(t, settings.Flags{MayBeEmpty: true}))
	testkit.Fails(t, err, "pass --repo OWNER/NAME")
	testkit.Equal(t, []string{"README.md"}, testkit.Names(t, "."))

	_, err = q.Run(sample.With(t, settings.Flags{Repo: "o/bugs", MayBeEmpty: true}))
	testkit.Must(t, err)
	testkit.Equal(t, "repo = \"o/bugs\"\n", testkit.Read(t, "genindex.toml"))
	testkit.Equal(t, `{
  "projects": {
    "a": { "display_name": "a", "github": "https://github.com/o/a" }
  }
}
`, testkit.Read(t, overlay))
}

func TestNoCatalogueStartsAmongOtherFiles(t *testing.T) {
	t.Chdir(testkit.Files{"main.go": ""}.Dir(t))
	w := sample.With(t, settings.Flags{Repo: "o/bugs", MayBeEmpty: true})
	_, err := scaffold.Request{Issue: "o/a#1", Layer: 2}.Run(w)
	testkit.Fails(t, err, "to start one, name a directory that is empty")
}

func TestNewAddsOnlyLinesToTheSharedFiles(t *testing.T) {
	const (
		rows     = "{\n\t\"projects\": {\n\t\t\"b\": {\"tagline\": \"\\u00e9\"}%s\n\t},\n\t\"$comment\": \"}\"\n}\n"
		row      = ",\n\t\t\"a\": { \"display_name\": \"a\" }"
		settings = "repo = 'o/bugs'   # ours\n"
		table    = "\n[versions.a-1]\npin = \"@o/a@{}\"\nfrom = \"npm:@o/a\"\n"
	)
	for saving, savedRows := range testkit.Savings(fmt.Sprintf(rows, "")) {
		files := sample.Recipes("2_x/b-1")
		files[overlay] = savedRows
		files["genindex.toml"] = testkit.Savings(settings)[saving]
		w := sample.Tree(t, files)
		result, err := scaffold.Request{Issue: "a-1", Package: "npm:@o/a@1.0.0-rc.1"}.Run(w)
		testkit.Must(t, err)
		testkit.Equal(t, []string{"src/layer2_x/a-1/repro.js:10:20 note placeholder"}, testkit.Brief(result.Findings))
		testkit.Equal(t, testkit.Savings(fmt.Sprintf(rows, row))[saving], testkit.Read(t, w.Root, overlay))
		if saving == "no-final-line" {
			saving = "clean"
		}
		testkit.Equal(t, testkit.Savings(settings + table)[saving], testkit.Read(t, w.Root, "genindex.toml"))
	}
}

func TestNewChangesNothingIfItCannotChangeAll(t *testing.T) {
	for _, c := range []struct{ file, content, release, want string }{
		{overlay, "{", "npm:a@1.0.0", "cannot add a-1 to " + overlay},
		{overlay, `{"projects": []}`, "npm:a@1.0.0", "not an object"},
		{"genindex.toml", "versions = {}", "npm:a@1.0.0", "inline table"},
		{"genindex.toml", "", "npm:a", "must name one release"},
		{"genindex.toml", "", "npm:a@latest", "must name one release"},
		{"genindex.toml", "", "npm:a@1.5", "must name one release"},
		{"genindex.toml", "", "npm:--global@1.0.0", "must name one release"},
		{"genindex.toml", "", "pypi:a;b@1", "must name one release"},
		{"genindex.toml", "", "gem:a@1", "must name one release"},
	} {
		files := sample.Recipes("2_x/b-1")
		files[c.file] = c.content
		w := sample.Tree(t, files)
		_, err := scaffold.Request{Issue: "a-1", Package: c.release}.Run(w)
		testkit.Fails(t, err, c.want)
		testkit.Equal(t, []string{"b-1"}, testkit.Names(t, w.Root+"/src/layer2_x"))
		testkit.Equal(t, c.content, testkit.Read(t, w.Root, c.file))
	}
}

func TestSummaryOffersCommandsForTheSameTree(t *testing.T) {
	q := scaffold.Request{Issue: "a-1", Layer: 2, Flags: []string{"--root", "bugs"}}
	result, err := q.Run(sample.Open(t, nil))
	testkit.Must(t, err)
	testkit.Contains(t, result.Summary, `"verdict run a-1 --root bugs" and "genindex --root bugs"`)
}

func TestScriptOfEachTemplateHasThreeEnds(t *testing.T) {
	type end struct {
		ExitCode int
		Verdict  string
	}
	reproduced, unreproduced := end{0, "verdict=reproduced"}, end{1, "verdict=unreproduced"}
	for _, c := range []struct {
		release, program, script string
		installed                testkit.Files
		line                     string // that takes the place of the stub, given the result and the right one
		mistakes                 []string
	}{
		{
			"", "bash", "repro.sh", nil, "result=%d wrong=1 right=%d",
			[]string{"result=$(missing) wrong= right=2", "result=$(false | echo 2) wrong=1 right=2", "true"},
		},
		{
			"npm:a@1.2.3", "node", "repro.js",
			testkit.Files{
				"node_modules/a/package.json": `{"name": "a", "version": "1.2.4"}`,
				"node_modules/a/index.js":     "",
			},
			"return { result: [%d], wrong: [1], right: [%d] };",
			[]string{"library.missing();", "return true;", "return { got: 1, wrong: 1, right: undefined };"},
		},
		{
			"pypi:a@1.2.3", "python3", "repro.py",
			testkit.Files{"a-1.2.4.dist-info/METADATA": "Name: a\nVersion: 1.2.4\n"},
			"    return dict(result=[%d], wrong=[1], right=[%d])", []string{"    import missing", "    return True"},
		},
	} {
		t.Run(c.script, func(t *testing.T) {
			program := testkit.Need(t, c.program)
			dir := start(t, scaffold.Request{Issue: "a-1", Layer: 2, Package: c.release}) + "/src/layer2_docker/a-1"
			for name, content := range c.installed {
				testkit.Write(t, filepath.Join(dir, name), content)
			}
			template := testkit.Read(t, dir, c.script)
			run := func(line string) end {
				filled := regexp.MustCompile(`.*TODO:.*`).ReplaceAllLiteralString(template, line)
				testkit.Write(t, filepath.Join(dir, c.script), filled)
				cmd := exec.Command(program, filepath.Join(dir, c.script))
				said, _ := cmd.CombinedOutput() // the exit code is what is asked
				if c.release != "" {
					testkit.Contains(t, string(said), "a 1.2.4") // what is installed, and not what is pinned
				}
				return end{cmd.ProcessState.ExitCode(), string(regexp.MustCompile(`verdict=\w+`).Find(said))}
			}
			testkit.Equal(t, reproduced, run(fmt.Sprintf(c.line, 1, 2)))
			testkit.Equal(t, unreproduced, run(fmt.Sprintf(c.line, 2, 2)))
			for _, line := range append(c.mistakes, fmt.Sprintf(c.line, 3, 2), fmt.Sprintf(c.line, 1, 1)) {
				if got := run(line); got.Verdict != "" || got.ExitCode == 0 {
					t.Errorf("%s should give no verdict, but gives %+v", line, got)
				}
			}
		})
	}
}
