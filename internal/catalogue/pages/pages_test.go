package pages_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/vivarium-tools/genindex/internal/catalogue/pages"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

type files = testkit.Files

// build returns the pages of a tree by their directories, and what was found wrong on the way.
func build(t *testing.T, w *settings.Workspace) (map[string]string, []finding.Finding) {
	t.Helper()
	plan, err := site.Load(w, nil)
	testkit.Must(t, err)
	plan, err = plan.Public()
	testkit.Must(t, err)
	plan.Findings = nil
	built := map[string]string{}
	for _, dir := range pages.ForSite(plan) {
		built[dir.Path] = string(dir.Files[0].Content)
	}
	return built, plan.Findings
}

func TestGoldenPages(t *testing.T) {
	built, findings := build(t, sample.Open(t, nil))
	testkit.Equal(t, nil, findings)
	shared := regexp.MustCompile(`(?s)<style>.*</style>|<script>.*</script>|sha256-[^ ]*`)
	testkit.Golden(t, "home.html", shared.ReplaceAllString(built[""], "…"))
	testkit.Golden(t, "project.html", shared.ReplaceAllString(built["repro/abacus/"], "…"))
}

func TestUsersTextStaysText(t *testing.T) {
	const attack = `</title></a><script>alert(1)</script><img src=x onerror=alert(1)>`
	built, _ := build(t, sample.Open(t, sample.Join(
		sample.Another("abacus-1", `"language": "`+attack+`", "title": "`+attack+`", "tags": ["`+attack+`"]`),
		files{
			sample.Abacus + "/README.md": "# A " + attack + "\n\n" + attack + "\n\n<script>\nalert(1)\n</script>",
			"docs/site/_data/projects.json": strings.ReplaceAll(`{"projects": {"abacus": {"display_name": "X",
				"tagline": "X",
				"description_ja": "X", "homepage": "javascript:alert(1)",
				"github": "https://example.com/\"><img>"}}}`, "X", attack),
		})))
	for dir, wantScripts := range map[string]int{"": 1, "repro/abacus/": 0} {
		doc, err := html.Parse(strings.NewReader(built[dir]))
		testkit.Must(t, err)
		tags := map[string]int{}
		for node := range doc.Descendants() {
			if node.Type == html.ElementNode {
				tags[node.Data]++
			}
		}
		testkit.Equal(t, wantScripts, tags["script"])
		testkit.Equal(t, 0, tags["img"])
		testkit.Contains(t, built[dir], "&lt;script&gt;alert(1)&lt;/script&gt;")
		testkit.Equal(t, false, strings.Contains(built[dir], "javascript:"))
	}
}

func TestRelativeLinkLeadsToThePublishedFileOrElseToTheSource(t *testing.T) {
	const source = "https://github.com/example/catalogue/tree/main/"
	for written, want := range map[string]string{
		"repro.js#L1":                    "../../repro/abacus/42/repro.js#L1",
		"./":                             "../../repro/abacus/42/",
		"../_shared/style.css":           "../../repro/abacus/_shared/style.css",
		"../quill-core-7":                "../../repro/quill-core/7/",
		"/" + sample.Torn + "/replay.sh": "../../repro/tickd/torn-counter/replay.sh",
		"../_shared/":                    source + "src/layer1_wasm/_shared/",
		"../_template/README.md":         source + "src/layer1_wasm/_template/README.md",
		".env":                           source + sample.Abacus + "/.env",
		"/genindex.toml":                 source + "genindex.toml",
		"//example.com/repro.js":         "https://example.com/repro.js",
	} {
		built, _ := build(t, sample.Open(t, files{
			sample.Abacus + "/README.md": "# A\n[here](" + written + ")", sample.Abacus + "/.env": "",
		}))
		testkit.Contains(t, built["repro/abacus/"], `<a href="`+want+`">here</a>`)
	}
}

func TestNothingPrivateIsShown(t *testing.T) {
	const preview = `{"repository": "o/r", "commit": "0123456789012345678901234567890123456789"}`
	built, _ := build(t, sample.Open(t, sample.Join(sample.Another("secret-1", `"language": "c"`), files{
		".gitignore":                              "secret-*\naffected.json\n/" + sample.Abacus + "/README.md",
		sample.Abacus + "/README.md":              "# A\n\nsecret https://example.com/secret/issues/42",
		sample.Abacus + "/roundtrip.json":         sample.Gone,
		"src/layer3_replay/domain.json":           `{"domain": "example.com"}`,
		"src/layer3_replay/secret-2/preview.json": preview,
		"src/layer3_replay/abacus-3/preview.json": preview,
		"src/layer3_replay/abacus-3/README.md":    "# B\n\nof a preview",
	})))
	all := fmt.Sprint(built)
	testkit.Contains(t, all, "<p>of a preview</p>", "https://sign-in.example.com/abacus-3/")
	for _, private := range []string{"secret", "Fixed in"} {
		if strings.Contains(all, private) {
			t.Errorf("the site shows %q", private)
		}
	}
}

func TestWhatIsKnownOfAFix(t *testing.T) {
	recorded := testkit.Read(t, testkit.Repo("testdata/catalogue"), sample.Abacus, "affected.json")
	roundtrip := testkit.Read(t, testkit.Repo("testdata/catalogue"), sample.Abacus, "roundtrip.json")
	for _, c := range []struct {
		affected, status string
		want             []string
	}{
		{recorded, "merged", []string{"Fixed in 1.4"}},
		{strings.Replace(recorded, `"1.4"`, "null", 1), "draft", []string{"Gone by 1.5"}},
		{strings.Replace(recorded, `"1.3"`, `"1.5"`, 1), "merged", []string{"Not fixed as of 1.5", "Fix merged"}},
		{sample.Gone, "upstream_open", []string{"Fix proposed"}},
		{sample.Gone, "verifying", []string{"No fix recorded"}},
	} {
		built, _ := build(t, sample.Open(t, files{
			sample.Abacus + "/affected.json":  c.affected,
			sample.Abacus + "/roundtrip.json": strings.Replace(roundtrip, "verifying", c.status, 1),
		}))
		row, _, _ := strings.Cut(built[""], "</li>")
		var got []string
		for _, m := range regexp.MustCompile(`class="badge .*?">(.*?)<`).FindAllStringSubmatch(row, -1) {
			got = append(got, m[1])
		}
		testkit.Equal(t, c.want, got)
	}
}

func TestReadmeAsPeopleSaveIt(t *testing.T) {
	for _, saved := range testkit.Savings("# é\n\n- a\n- é\n") {
		built, findings := build(t, sample.Open(t, files{sample.Abacus + "/README.md": saved}))
		testkit.Equal(t, nil, findings)
		testkit.Contains(t, built["repro/abacus/"], "</header>\n<ul>\n<li>a</li>\n<li>é</li>\n</ul>")
	}
}

func TestWhatCannotBeShownHasAFinding(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"README.md", "# A\n\ncaf\xe9", "README.md note not-rendered"},
		{"README.md", "# A\n" + strings.Repeat("a\n", 200_000), "README.md note not-rendered"},
		{"affected.json", "[]", "affected.json:1:1 error wrong-type"},
	} {
		_, findings := build(t, sample.Open(t, files{sample.Abacus + "/" + c.file: c.content}))
		testkit.Equal(t, []string{sample.Abacus + "/" + c.want}, testkit.Brief(findings))
	}
}
