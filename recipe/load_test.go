package recipe_test

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/recipe"
)

const (
	dir       = "src/layer1_x/a-1/"
	minimal   = `{"schema_version": 1, "language": "c"}`
	roundtrip = `{"schema_version": 1, "slug": "a-1", "upstream_issue": "u", "status": "s", "updated_at": "t"}`
	commit    = "0123456789abcdef0123456789abcdef01234567"
	preview   = `{"repository": "o/n", "commit": "` + commit + `"}`
)

type files = testkit.Files

// with returns a recipe.json with more members. The first starts in line 2, column 1.
func with(members string) string { return strings.TrimSuffix(minimal, "}") + ",\n" + members + "}" }

// recipes returns a tree with a sound recipe in each directory below src, and more files.
func recipes(more files, dirs ...string) files {
	all := files{}
	for _, d := range dirs {
		all["src/"+d+"/README.md"] = "# T\n"
		all["src/"+d+"/recipe.json"] = minimal
	}
	maps.Copy(all, more)
	return all
}

func TestFindings(t *testing.T) {
	one := func(name, content string) files { return recipes(files{dir + name: content}, "layer1_x/a-1") }
	meta := func(content string) files { return one("recipe.json", content) }
	previewed := func(content, domain string) files {
		more := files{"src/layer3_p/a-1/preview.json": content, "src/layer3_p/domain.json": domain}
		return recipes(more, "layer3_p/a-1")
	}
	const m, domain = dir + "recipe.json", `{"domain": "example.com"}`
	const formicarium = `"expected_runtime": "formicarium"`
	unaccepted := with(`"guests": [` + testkit.Guest("baseline", false) + `], ` + formicarium)

	for name, c := range map[string]struct {
		files   files
		want    string // the findings, joined by "; "
		mention string // in the first message
		kept    int
	}{
		"absent optionals": {
			meta(with(`"title": "", "tags": null, "symptom": null, "expected_verdict": "", "path_a": ""`)),
			"", "", 1,
		},
		"foreign keys": {
			meta(with(`"$schema": "x", "upstream": {}, "upstream_pr": 1, "fix_candidate": []`)),
			"", "", 1,
		},
		"version 1.0": {meta(`{"schema_version": 1.0, "language": "c"}`), "", "", 1},
		"version 2": {
			meta(`{"schema_version": 2, "language": "c"}`),
			m + ":1:20 error bad-version", "must be 1, found 2", 0,
		},
		"version a string": {meta(`{"schema_version": "1", "language": "c"}`), m + ":1:20 error wrong-type", "", 0},
		"no language": {
			meta(`{"schema_version": 1}`),
			m + ":1:1 error missing-key", `"language" is missing; add it`, 0,
		},
		"empty language": {meta(`{"schema_version": 1, "language": ""}`), m + ":1:35 error missing-key", "", 0},
		"not an object":  {meta(`[]`), m + ":1:1 error wrong-type", "found an array", 0},
		"tags a string": {
			meta(with(`"tags": "a,b"`)),
			m + ":2:9 error wrong-type", `"tags" must be an array of strings, found a string`, 0,
		},
		"bad tags": {
			meta(with(`"tags": [1, ""]`)),
			m + ":2:10 error wrong-type; " + m + ":2:13 error bad-value", "", 0,
		},
		"old verdict": {
			meta(with(`"expected_verdict": "pass"`)),
			m + ":2:21 error old-verdict", `write "reproduced"`, 0,
		},
		"other verdict": {
			meta(with(`"expected_verdict": "yes"`)),
			m + ":2:21 error bad-value", `"reproduced" or "unreproduced"`, 0,
		},
		"typo": {
			meta(with(`"serverity": "x"`)),
			m + ":2:1 warning unknown-key", `did you mean "severity"?`, 1,
		},
		"key case":         {meta(with(`"Tags": []`)), m + ":2:1 warning unknown-key", `did you mean "tags"?`, 1},
		"placeholder":      {meta(with(`"tags": ["TODO-fill-in: x"]`)), m + ":2:10 warning placeholder", "", 1},
		"no recipe.json":   {files{dir + "README.md": "# T"}, "src/layer1_x/a-1 warning no-metadata", "", 1},
		"no README":        {files{m: minimal}, "src/layer1_x/a-1 warning no-title", "", 1},
		"title, no README": {files{m: with(`"title": "T"`)}, "", "", 1},
		"invisible title":  {files{m: with(`"title": " \u200b"`)}, "src/layer1_x/a-1 warning no-title", "", 1},
		"doubtful title": {
			one("README.md", "<div>x</div>\n# Clock skew\n\n# Licence\n"),
			dir + "README.md:2:1 warning doubtful-title", "", 1,
		},
		"later title": {one("README.md", "## Steps\n\n# Clock skew\n"), "", "", 1},
		"conflict": {
			one("README.md", "<<<<<<< HEAD\nours\n=======\n"),
			dir + "README.md:1:1 error merge-conflict", "", 0,
		},
		"misnamed":         {one("RoundTrip.json", roundtrip), dir + "RoundTrip.json warning misnamed-file", "", 1},
		"README escapes":   {one("README.md", "-> ../../../../x"), dir + "README.md error bad-link", "", 0},
		"Japanese dangles": {one("i18n.ja.json", "-> x"), dir + "i18n.ja.json error bad-link", "", 0},
		"roundtrip":        {one("roundtrip.json", roundtrip), "", "", 1},
		"another's trip": {
			one("roundtrip.json", strings.Replace(roundtrip, "a-1", "b-2", 1)),
			dir + "roundtrip.json:1:31 error slug-mismatch", "", 0,
		},
		"trip, no status": {
			one("roundtrip.json", strings.Replace(roundtrip, `"s"`, `""`, 1)),
			dir + "roundtrip.json:1:71 error missing-key", "", 0,
		},
		"trip, no time": {
			one("roundtrip.json", strings.Replace(roundtrip, `, "updated_at": "t"`, "", 1)),
			dir + "roundtrip.json:1:1 error missing-key", `"updated_at"`, 0,
		},
		"trip, long number": {
			one("roundtrip.json", "{\"id\": 12345678901234567890,"+roundtrip[1:]),
			dir + "roundtrip.json:1:8 warning rounded-number", "", 1,
		},

		"bad slug": {recipes(nil, "layer1_x/Foo_Bar"), "src/layer1_x/Foo_Bar error bad-slug", `"foo-bar"`, 0},
		"huge issue": {
			recipes(nil, "layer1_x/a-99999999999999999999"),
			"src/layer1_x/a-99999999999999999999 error issue-too-large", "", 0,
		},
		"slug twice": {
			recipes(nil, "layer1_x/a-1", "layer2_y/a-1"),
			"src/layer2_y/a-1 error duplicate-slug", "src/layer1_x/a-1", 1,
		},
		"page twice": {
			recipes(nil, "layer1_x/a", "layer1_x/a-a"),
			"src/layer1_x/a-a error duplicate-page", "src/layer1_x/a;", 1,
		},
		"layer 4": {recipes(nil, "layer1_x/a", "layer4_x/b"), "src/layer4_x error bad-layer", "", 1},
		"layer s": {recipes(nil, "layer1_x/a", "layers_old/b"), "src/layers_old warning bad-layer", "", 1},
		"skipped": {recipes(
			files{"src/layer1_x/README.md": "", "src/layer9_file": ""},
			"layer1_x/a", "layer1_x/_B", "layer1_x/.C", "layer1_x/tests", "layer1_x/playwright-report",
			"layer1_x/blob-report", "layer1_x/test-results", "layer1_x/scripts", "layer1_x/node_modules",
		), "", "", 1},
		"leftover": {
			recipes(files{"src/layer1_x/Old_1/dist/x.js": ""}, "layer1_x/a"),
			"src/layer1_x/Old_1 warning not-a-recipe", "", 1,
		},
		"no recipes": {files{"src/layer1_x/README.md": ""}, "src warning no-recipes", "", 0},
		"linked": {
			recipes(files{"src/layer1_x/b": "-> ../../src/real", "src/layer2_y": "-> other"}, "real", "other/c"),
			"", "", 2,
		},
		"link dangles": {
			recipes(files{"src/layer1_x/b": "-> none"}, "layer1_x/a"),
			"src/layer1_x/b error bad-link", "", 1,
		},

		"preview":            {previewed(`{"theirs": [1], "pull": null, `+preview[1:], domain), "", "", 1},
		"preview in layer 1": {one("preview.json", preview), dir + "preview.json error preview-layer", "", 0},
		"no domain": {
			recipes(files{"src/layer3_p/a/preview.json": preview}, "layer3_p/a"),
			"src/layer3_p/a/preview.json error no-domain", "src/layer3_p/domain.json", 0,
		},
		"domain a URL": {
			previewed(preview, `{"domain": "https://example.com"}`),
			"src/layer3_p/domain.json:1:12 error bad-value", "", 0,
		},
		"short commit": {
			previewed(`{"repository": "o/n", "commit": "abc"}`, domain),
			"src/layer3_p/a-1/preview.json:1:33 error bad-value", "40 lower-case", 0,
		},
		"pull 0": {
			previewed(`{"pull": 0, `+preview[1:], domain),
			"src/layer3_p/a-1/preview.json:1:10 error bad-value", "from 1", 0,
		},
		"fractional pull": {
			previewed(`{"pull": 1.5, `+preview[1:], domain),
			"src/layer3_p/a-1/preview.json:1:10 error bad-value", "", 0,
		},

		"no guests":    {meta(with(formicarium)), m + ":1:1 error missing-key", "", 0},
		"empty guests": {meta(with(`"guests": [], ` + formicarium)), m + ":2:11 error bad-value", "", 0},
		"no pin": {
			meta(with(formicarium + `, "guests": [` + testkit.Guest("baseline", true) + `]`)),
			m + ":2:21 note pending", "formicarium.pin.json", 0,
		},
		"pending claims no page": {
			recipes(files{"src/layer1_x/a/recipe.json": unaccepted}, "layer1_x/a", "layer1_x/a-a"),
			"src/layer1_x/a/recipe.json:2:12 note pending", "", 1,
		},
		"not accepted": {meta(unaccepted), m + ":2:12 note pending", `"accepted"`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			got, findings, err := recipe.Load(c.files.FS(), recipe.Options{})
			testkit.Must(t, err)
			testkit.Equal(t, c.want, strings.Join(testkit.Brief(findings), "; "))
			testkit.Contains(t, fmt.Sprint(findings), c.mention)
			testkit.Equal(t, c.kept, len(got))
		})
	}
}

func TestOrderTitlesAndExclusions(t *testing.T) {
	tree := recipes(files{
		"src/layer1_b/a-2/readme.md":   "# loses\n",
		"src/layer1_a/b/recipe.json":   with(`"title": " Reproduction — as written "`),
		"src/layer1_a/c/ReadMe.MD":     "# any case\n",
		"src/layer1_a/a-10/README.md":  "no heading\n",
		"src/layer1_a/a-10/readme.txt": "# not a README\n",
	}, "layer2_a/a", "layer1_b/a-2", "layer1_a/b", "layer1_a/a-10", "layer1_a/wip-X", "layer7_old/x")
	got, _, err := recipe.Load(tree.FS(), recipe.Options{Exclude: []string{"wip-*", "*_old"}})
	testkit.Must(t, err)
	var lines []string
	for _, r := range got {
		lines = append(lines, fmt.Sprintf("%d %s %q %s", r.Layer, r.Slug, r.Title, r.Language))
	}
	testkit.Equal(t, []string{
		`1 a-10 "a-10" c`, `1 a-2 "T" c`, `1 b " Reproduction — as written " c`, `1 c "any case" unknown`, `2 a "T" c`,
	}, lines)
}

// unreadable lists its files, but cannot open a recipe.json.
type unreadable struct{ fs.FS }

func (u unreadable) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, "recipe.json") {
		return nil, fs.ErrPermission
	}
	return u.FS.Open(name)
}

func TestErrors(t *testing.T) {
	good := recipes(nil, "layer1_x/a").FS()
	for want, c := range map[string]struct {
		fsys fs.FS
		opts recipe.Options
	}{
		"not a Vivarium tree":         {files{"README.md": ""}.FS(), recipe.Options{}},
		"no src/layer*_* directory":   {files{"src/x/y": ""}.FS(), recipe.Options{}},
		"permission denied":           {unreadable{good}, recipe.Options{}},
		`exclusion "["`:               {good, recipe.Options{Exclude: []string{"["}}},
		`override: "B" is not a slug`: {good, recipe.Options{Overrides: map[string]string{"a": "B"}}},
	} {
		_, _, err := recipe.Load(c.fsys, c.opts)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

// junctions shows its links as Go shows Windows's junctions.
type junctions struct{ fstest.MapFS }

func (j junctions) ReadLink(name string) (string, error) {
	if target := string(j.MapFS[name].Data); target != "" {
		return target, nil
	}
	return "", fs.ErrInvalid
}

func TestRecipeBehindAJunction(t *testing.T) {
	fsys := recipes(nil, "layer1_x/a").FS()
	fsys["src/layer1_x/b"] = &fstest.MapFile{Mode: fs.ModeIrregular, Data: []byte("/elsewhere")}
	fsys["src/layer1_x/not-a-link"] = &fstest.MapFile{Mode: fs.ModeIrregular}
	_, findings, err := recipe.Load(junctions{fsys}, recipe.Options{})
	testkit.Must(t, err)
	testkit.Equal(t, []string{"src/layer1_x/b error bad-link"}, testkit.Brief(findings))
}
