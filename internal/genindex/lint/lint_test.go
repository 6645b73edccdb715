package lint_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

type files = testkit.Files

const abacus, comma, torn, meta = sample.Abacus, sample.Comma, sample.Torn, testkit.MetaTag

func TestLint(t *testing.T) {
	edited := func(name, old, replacement string) files {
		text := testkit.Read(t, testkit.Repo("testdata/catalogue"), name)
		testkit.Contains(t, text, old)
		return files{name: strings.Replace(text, old, replacement, 1)}
	}
	title := func(text string) files { return files{abacus + "/README.md": "# " + text} }
	page := func(text string) files { return files{abacus + "/index.html": text} }
	from := func(text string) files { return files{comma + "/Dockerfile": text + "\nCMD x"} }
	snapshot := func(old, replacement string) files { return edited(comma+"/verdict.json", old, replacement) }
	trip := func(url string) files { return edited(abacus+"/roundtrip.json", "abacus/issues/42", url) }
	claim := func(status string, verdicts ...string) files {
		const run = `%q: {"verdict": %q, "source": "layer1-headless", "captured_at": "2026-01-31T12:00:00Z"}`
		var runs []string
		for i, verdict := range verdicts {
			runs = append(runs, fmt.Sprintf(run, []string{"unfixed", "fixed"}[i], verdict))
		}
		claimed := `"` + status + `", "verdicts": {` + strings.Join(runs, ",") + "}"
		return edited(abacus+"/roundtrip.json", `"verifying"`, claimed)
	}
	const unproved = abacus + "/roundtrip.json:6:13 error roundtrip-mismatch"
	languages := func(usual, rare string) files {
		return sample.Join(
			sample.Another("abacus-1", `"language": "`+rare+`"`),
			sample.Another("abacus-2", `"language": "`+usual+`"`),
			sample.Another("abacus-3", `"language": "`+usual+`"`),
		)
	}
	const c, misspelt = `"language": "c"`, "src/layer1_wasm/abacus-1/recipe.json:1:35 warning facet-spelling"
	const overlay = "docs/site/_data/projects.json"

	for name, c := range map[string]struct {
		changes       files
		want, mention string
	}{
		"no Dockerfile": {files{comma + "/Dockerfile": sample.Gone}, comma + " error missing-file", "Dockerfile"},
		"no trace":      {files{torn + "/trace.url": sample.Gone}, torn + " error missing-file", "trace.url"},
		"empty trace":   {files{torn + "/trace.url": "\n"}, torn + "/trace.url error missing-file", "empty"},
		"a preview": {files{
			"src/layer3_replay/domain.json":          `{"domain": "example.com"}`,
			"src/layer3_replay/abacus-9/recipe.json": `{"schema_version": 1, "title": "a/b#7", ` + c + "}",
			"src/layer3_replay/abacus-9/preview.json": `{"repository": "a/b", "issue": 9, "pull": 7, ` +
				`"commit": "` + strings.Repeat("a", 40) + `"}`,
		}, "", ""},
		"formicarium": {sample.Join(
			edited(comma+"/recipe.json", `"docker-snapshot"`,
				`"formicarium", "guests": [`+testkit.Guest("baseline", true)+`]`),
			files{comma + "/Dockerfile": sample.Gone, "src/layer2_docker/formicarium.pin.json": "{}"},
		), "", ""},

		"no page": {files{abacus + "/index.html": sample.Gone}, abacus + " warning dead-url", "repro/abacus/42/"},
		"not built": {
			files{abacus + "/index.html": sample.Gone, abacus + "/page.en.html": meta + "{{TITLE}}"},
			abacus + "/page.en.html:1:45 warning placeholder", "",
		},
		"built": {
			files{abacus + "/index.html": "{{TITLE}}", abacus + "/page.en.html": "<!doctype html>"},
			abacus + "/page.en.html error meta-tag", "",
		},
		"only parts of a page": {
			files{abacus + "/index.html": sample.Gone, abacus + "/page.en.html": "<section></section>"},
			"", "",
		},
		"no layer 3 snapshot": {files{torn + "/verdict.json": sample.Gone}, torn + " warning dead-url", "verdict_url"},
		"no layer 2 snapshot": {files{comma + "/verdict.json": sample.Gone}, "", ""},

		"no tag":          {page("<title>x</title>"), abacus + "/index.html error meta-tag", ""},
		"empty page":      {page(""), abacus + "/index.html error meta-tag", ""},
		"tag in comment":  {page("<!-- " + meta + " -->"), abacus + "/index.html:1:18 error meta-tag", ""},
		"tag in body":     {page("<p>\n" + meta), abacus + "/index.html:2:13 error meta-tag", ""},
		"other version":   {page(strings.Replace(meta, "v1", "v2", 1)), abacus + "/index.html:1:13 error meta-tag", ""},
		"tag spelt oddly": {page("<!-- vivarium-contract --><META\n content=v1 name='vivarium-contract' />"), "", ""},
		"tag in UTF-16":   {page(testkit.UTF16(meta, binary.LittleEndian)), "", ""},

		"another's title": {
			title("Reproduction — o/abacus#43"),
			abacus + "/README.md:1:1 error wrong-issue", "names issue 43",
		},
		"its own title":       {title("o/abacus-src#42, not o/abacus#43"), "", ""},
		"issue in passing":    {title("A regression of o/abacus#41"), "", ""},
		"slug has no issue":   {files{comma + "/README.md": "# o/abacus#43"}, "", ""},
		"another's issue":     {trip("abacus/issues/420"), abacus + "/roundtrip.json:4:21 error wrong-issue", ""},
		"a pull's files":      {trip("abacus/pull/6/files"), abacus + "/roundtrip.json:4:21 error wrong-issue", ""},
		"a discussion":        {trip("abacus/discussions/6"), abacus + "/roundtrip.json:4:21 error wrong-issue", ""},
		"a repository's name": {trip("bugs/2048/issues/42"), "", ""},
		"a comment on it":     {trip("2048/issues/42#issuecomment-7"), "", ""},

		"proved":          {claim("verified", "reproduced", "unreproduced"), "", ""},
		"half proved":     {claim("verified", "reproduced"), unproved, "lacks"},
		"never there":     {claim("verified", "unreproduced", "unreproduced"), unproved, "no fix"},
		"open, no fix":    {claim("upstream_open", "reproduced", "reproduced"), unproved, "no fix"},
		"merged, no fix":  {claim("merged", "reproduced", "reproduced"), unproved, "no fix"},
		"merged, no pair": {claim("merged", "reproduced"), "", ""},
		"no claim yet":    {claim("blocked", "reproduced", "reproduced"), "", ""},

		"title twice": {
			sample.Join(title("abacus-1"), sample.Another("abacus-1", c)),
			abacus + "/README.md:1:1 warning duplicate-title", "abacus-1",
		},
		"titles alike": {sample.Join(title("abacus-10"), sample.Another("abacus-1", c)), "", ""},
		"section's head": {
			files{abacus + "/README.md": "## Halves\n\n# Licence"},
			abacus + "/README.md:1:1 warning doubtful-title", "",
		},

		"exit code": {snapshot(`: 0`, `: 1`), comma + "/verdict.json:3:14 error snapshot-mismatch", "exit code 1"},
		"not as expected": {
			edited(comma+"/recipe.json", `"reproduced"`, `"unreproduced"`),
			comma + "/verdict.json:3:14 error snapshot-mismatch", "expects",
		},
		"not as expected by default": {
			files{
				comma + "/verdict.json": testkit.FixedSnapshot,
				comma + "/recipe.json":  `{"schema_version": 1, ` + c + "}",
			},
			comma + "/verdict.json:1:31 error snapshot-mismatch", `expects "reproduced"`,
		},
		"a script with CRLF": {
			files{comma + "/repro.sh": "a\r\n"}, comma + "/repro.sh error crlf-script", "line ends",
		},
		"one that needs them": {files{comma + "/repro.sh": "a\r\n", ".gitattributes": "*.sh eol=crlf"}, "", ""},
		"an ignored recipe": {
			files{".gitignore": "abacus-42"}, abacus + " warning ignored-recipe", `.gitignore:1 ignores "abacus-42"`,
		},
		"one that ignores itself": {files{abacus + "/.gitignore": "*"}, abacus + " warning ignored-recipe", ""},
		"another's image": {
			snapshot("example/abacus-locale-comma:1", "x.test:5000/o/vivarium-torn-counter:latest"),
			comma + "/verdict.json:5:16 error snapshot-mismatch", "image of torn-counter",
		},
		"a longer slug": {
			sample.Join(sample.Another("locale-comma", c), edited(overlay, `"tickd": {`, `"locale": {}, "tickd": {`)),
			"", "",
		},
		"nobody's image": {snapshot("abacus-locale-comma", "parser"), "", ""},

		"in the README": {title("{{TITLE}}"), abacus + "/README.md:1:3 warning placeholder", "{{TITLE}}"},
		"in the title": {
			sample.Another("abacus-1", c+`, "title": "TODO: x"`),
			"src/layer1_wasm/abacus-1/recipe.json:1:49 warning placeholder", "",
		},
		"in the page":   {page(meta + "\r\né {{BASE_IMAGE}}"), abacus + "/index.html:2:3 warning placeholder", ""},
		"in a script":   {files{comma + "/run.sh": "\n# TODO: x"}, comma + "/run.sh:2:3 warning placeholder", ""},
		"in Dockerfile": {from("FROM a:{{BASE_IMAGE}}"), comma + "/Dockerfile:1:8 warning placeholder", ""},
		"other braces": {
			files{comma + "/run.sh": "${{ github.sha }} ${{SHA}} {{.Id}} {{.ID}} {{x}} MASTODO: TODO list"},
			"", "",
		},

		"no base tag": {
			from("# x\nFROM x.test:5000/alpine"),
			comma + "/Dockerfile:2:1 warning unpinned-base", `"x.test:5000/alpine"`,
		},
		"latest": {
			from("from --platform=linux/amd64 \\\n  # x\n alpine:latest as a\nFROM a"),
			comma + "/Dockerfile:1:1 warning unpinned-base", "",
		},
		"latest by ARG": {
			from("ARG V=\"latest\"\r\nFROM alpine:${V}"),
			comma + "/Dockerfile:2:1 warning unpinned-base", "alpine:latest",
		},
		"after heredoc": {
			from("FROM a:1\nRUN <<EOF\nx\nEOF\nFROM b"),
			comma + "/Dockerfile:5:1 warning unpinned-base", "",
		},
		"honest bases": {from(
			"ARG B=alpine:3.19 GIVEN\nFROM $B AS Build\nFROM --platform=$BUILDPLATFORM build\nfrom scratch\n" +
				"FROM $GIVEN\nFROM a:${W:-1}\nFROM x.test:5000/a:1\nFROM a:latest@sha256:0\nFROM \\\n a:1\n" +
				"RUN python -c 'x \\\nfrom os'\nRUN python <<-'EOF'\nfrom os import path\n\tEOF\n",
		), "", ""},
		"no command": {
			files{comma + "/Dockerfile": "FROM a:1\nCMD x\nFROM b:1"},
			comma + "/Dockerfile:3:1 warning no-command", "",
		},
		"only a build step": {files{abacus + "/Dockerfile": "FROM a:1"}, "", ""},
		"other escape":      {from("# escape=`\nFROM `\n a:1\nRUN x `\nfrom y\n"), "", ""},

		"invented project": {
			sample.Another("abacus-empty-dtype-60000", c),
			"src/layer1_wasm/abacus-empty-dtype-60000 warning no-project-row",
			`add abacus-empty-dtype-60000 = "abacus"`,
		},
		"misspelt row": {
			edited(overlay, `"tickd": {`, `"tikcd2": {}, "tickdd": {`),
			overlay + ":13:5 warning unused-project-row; " +
				overlay + ":13:19 warning unused-project-row; " +
				torn + " warning no-project-row",
			`did you mean "tickd"?`,
		},
		"excluded users": {files{"genindex.toml": `exclude = ["layer3*", "quill*"]`}, "", ""},
		"unused override": {
			files{torn: sample.Gone},
			overlay + ":13:5 warning unused-project-row; genindex.toml:5:1 warning unused-override", "",
		},

		"version":       {languages("python", "Python3"), misspelt, `"python" in 2 recipes`},
		"letter case":   {languages("c", "C#"), "", ""},
		"capital":       {languages("zig", "Zig"), misspelt, ""},
		"letter lost":   {languages("python", "pyton"), misspelt, ""},
		"swapped":       {languages("rust", "rsut"), misspelt, ""},
		"swapped last":  {languages("rust", "ruts"), misspelt, ""},
		"short version": {languages("java", "java8"), misspelt, ""},
		"five letters":  {languages("julia", "julie"), misspelt, ""},
		"the most used": {
			sample.Join(
				languages("PYTHON", "pyton"),
				sample.Another("abacus-4", `"language": "python"`),
				sample.Another("abacus-5", `"language": "python"`),
				sample.Another("abacus-6", `"language": "python"`),
			),
			misspelt + "; " + strings.Replace(misspelt, "-1", "-2", 1) + "; " +
				strings.Replace(misspelt, "-1", "-3", 1),
			`"pyton" here, but "python"`,
		},
		"short names":    {languages("c", "r"), "", ""},
		"other name":     {languages("python", "jython"), "", ""},
		"other version ": {languages("python3", "python2"), "", ""},
		"severity": {
			sample.Join(
				sample.Another("abacus-1", c+`, "severity": "Bug"`),
				sample.Another("abacus-2", c+`, "severity": "bug"`),
			),
			"src/layer1_wasm/abacus-1/recipe.json:1:52 warning facet-spelling",
			`"severity"`,
		},
		"runtime": {
			sample.Another("abacus-1", c+`, "expected_runtime": "browsr"`),
			"src/layer1_wasm/abacus-1/recipe.json:1:60 warning facet-spelling", `"browser" in 2`,
		},
		"a tie": {sample.Join(
			sample.Another("abacus-1", `"language": "Zig"`),
			sample.Another("abacus-2", `"language": "zig"`),
		), "", ""},

		"pending": {
			files{"src/layer3_replay/new-1/recipe.json": `{"schema_version": 1, "title": "T", ` + c +
				`, "expected_runtime": "formicarium", "guests": [` + testkit.Guest("baseline", false) + `]}`},
			"src/layer3_replay/new-1/recipe.json:1:100 note pending", "",
		},
		"redirect at a file": {
			files{"genindex.toml": "[redirects]\n'abacus/index.html' = 'abacus-42'"},
			"genindex.toml:5:1 error bad-redirect", "needs a directory",
		},
		"once each": {
			sample.Another("abacus-1", c+`, "serverity": 1`),
			"src/layer1_wasm/abacus-1/recipe.json:1:40 error unknown-key", "",
		},
		"warnings": {files{abacus + "/recipe.json": sample.Gone}, abacus + " warning no-metadata", ""},
		"redirect": {
			files{"genindex.toml": "[redirects]\n'a/b' = 'abacus-43'"},
			"genindex.toml:5:1 error bad-redirect", `did you mean "abacus-42"?`,
		},
		"raised": {
			sample.Join(title("TODO: x"), files{"genindex.toml": "[severity]\nplaceholder = 'error'"}),
			abacus + "/README.md:1:3 error placeholder", "",
		},
		"off": {sample.Join(page(""), files{"genindex.toml": "[severity]\nmeta-tag = 'off'"}), "", ""},
		"ignored": {
			files{
				abacus + "/index.html": sample.Gone,
				torn + "/index.html":   sample.Gone,
				"genindex.toml":        "[ignore]\ntorn-counter = ['dead-url']",
			},
			abacus + " warning dead-url", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := lint.Run(sample.Open(t, c.changes), nil)
			testkit.Must(t, err)
			testkit.Equal(t, c.want, strings.Join(testkit.Brief(result.Findings), "; "))
			testkit.Contains(t, fmt.Sprint(result.Findings), c.mention)
			testkit.Equal(t, strings.Contains(c.want, " error "), result.Failed)
		})
	}
}

func TestLintChosenRecipes(t *testing.T) {
	w := sample.Open(t, sample.Join(
		sample.Another("abacus-1", `"language": "c"`),
		files{abacus + "/README.md": "# abacus-1", torn + "/trace.url": sample.Gone},
	))
	for _, arg := range []string{"abacus-1", filepath.Join(w.Root, "src/layer1_wasm/abacus-1/")} {
		result, err := lint.Run(w, []string{arg})
		testkit.Must(t, err)
		testkit.Equal(t, []string{abacus + "/README.md:1:1 warning duplicate-title"}, testkit.Brief(result.Findings))
	}
	_, err := lint.Run(w, []string{"torn-countr"})
	testkit.Contains(t, fmt.Sprint(err), `did you mean "torn-counter"`)
}

// The copy of Vivarium may have only its READMEs and JSON. The list beside it names the rest.
func TestLintVivarium(t *testing.T) {
	root := testkit.Copy(t, testkit.Vivarium(t))
	list, _ := os.ReadFile(filepath.Join(testkit.Vivarium(t), "../vivarium-files.txt")) // a whole checkout needs none
	standIns := files{"index.html": meta, "Dockerfile": "FROM node:26-slim\nCMD x"}
	for name := range strings.FieldsSeq(string(list)) {
		if _, err := os.Stat(filepath.Join(root, name)); err != nil {
			testkit.Write(t, filepath.Join(root, name), cmp.Or(standIns[path.Base(name)], "x"))
		}
	}
	result, err := lint.Run(sample.With(t, settings.Flags{Root: root}), nil)
	testkit.Must(t, err)
	testkit.Equal(t, []string{"src/layer3_thirdway/lost-update warning dead-url"}, testkit.Brief(result.Findings))
}

// Lint does not check again an index that is the one it has built, but must check any other.
func TestLintChecksAnIndexThatIsNotCurrent(t *testing.T) {
	const name = "docs/site/public/api/recipes.json"
	current := testkit.Read(t, testkit.Repo("testdata/catalogue"), name)
	for want, index := range map[string]string{
		"[]":             current,
		"[bad-value]":    strings.Replace(current, `"layer": 2`, `"layer": 4`, 1),
		"[invalid-json]": current + "x",
	} {
		result, err := lint.Run(sample.Open(t, files{name: index}), nil)
		testkit.Must(t, err)
		var codes []string
		for _, f := range result.Findings {
			codes = append(codes, f.Code)
		}
		testkit.Equal(t, want, fmt.Sprint(codes))
	}
}

func TestLintMissesOnlyWhatNoBuildWouldMake(t *testing.T) {
	const page = sample.Abacus + "/index.html"
	for tag, isReported := range map[string]bool{
		`<img src="gone.png">`:                              true,
		`<img src="../_shared/gone.png">`:                   true,
		`<script src="/repro/abacus/42/repro.js"></script>`: true,
		`<script src="pkg/a.js"></script>`:                  true, // it would be left out
		`<img src="dist/a.png">`:                            true,
		`<script src="guests/a.js"></script>`:               false,
		`<iframe src="repro.highlighted.html">`:             false,
		`<img src="a.data">`:                                false,
		`<img src="{{LOGO}}">`:                              false,
		`<img src="../the-sites-own.png">`:                  false,
	} {
		w := sample.Open(t, testkit.Files{
			page:            testkit.MetaTag + "\n" + tag,
			".gitignore":    "pkg/",
			"genindex.toml": `include = ["*.data"]`,
		})
		result, err := lint.Run(w, []string{"abacus-42"})
		testkit.Must(t, err)
		isDead := slices.Contains(testkit.Brief(result.Findings), page+":2:1 warning dead-reference")
		if isDead != isReported {
			t.Errorf("%s is reported: %t", tag, isDead)
		}
	}
}

func TestLintAsksForWhatTheTreeReallyNeeds(t *testing.T) {
	for want, changes := range map[string]testkit.Files{
		"": {sample.Abacus + "/page.en.html": "<p>{{PYODIDE_VERSION}}"},
		`"{{TITLE}}" is left from the template; fill it in`: {sample.Abacus + "/page.en.html": "<p>{{TITLE}}"},
		"a layer 2 recipe needs Dockerfile; rename Containerfile to Dockerfile": {
			sample.Comma + "/Dockerfile":    sample.Gone,
			sample.Comma + "/Containerfile": "FROM a:1",
		},
		`a layer 3 recipe needs preview.json; write one with "repository" and "commit"`: {
			"src/layer3_replay/domain.json":          `{"domain": "example.com"}`,
			"src/layer3_replay/abacus-9/recipe.json": `{"schema_version": 1, "title": "T", "language": "c"}`,
		},
	} {
		result, err := lint.Run(sample.Open(t, changes), nil)
		testkit.Must(t, err)
		got := ""
		for _, f := range result.Findings {
			got += f.Message
		}
		testkit.Equal(t, want, got)
	}
}
