//go:build unix

package scaffold_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/genindex/scaffold"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

type files = testkit.Files

const meta = testkit.MetaTag

const template = "src/layer2_docker/_template/"

func TestNewNamesTheRecipe(t *testing.T) {
	const node = "node-70000 node 70000 https://github.com/nodejs/node/issues/70000 nodejs/node#70000"
	const pasted = " <github.com/nodejs/node/issues/70000/>\n"
	for arg, want := range map[string]string{
		"nodejs/node#70000": node, "https://github.com/nodejs/node/issues/70000": node, pasted: node,
		"https://github.com/nodejs/node/issues/70000?q=1#issuecomment-2": node,
		"https://github.com/o/Three.js/pull/6/files": "three-js-6 three-js 6 " +
			"https://github.com/o/Three.js/pull/6 o/Three.js#6",
		"https://gitlab.example.com/a/b/c/-/issues/7": "c-7 c 7 https://gitlab.example.com/a/b/c/-/issues/7 b/c#7",
		"PHP/php-src#1":  "php-1 php 1 https://github.com/PHP/php-src/issues/1 PHP/php-src#1",
		"acme/gpt-2#100": "gpt2-100 gpt2 100 https://github.com/acme/gpt-2/issues/100 acme/gpt-2#100",
		"https://codeberg.example.org/o/r/pulls/5": "r-5 r 5 https://codeberg.example.org/o/r/pulls/5 o/r#5",
		"bash-set-e": "bash-set-e bash 0 {{ISSUE_URL}} bash-set-e",
	} {
		w := sample.Open(t, sample.Join(
			sample.Another("php-12167", `"language": "c", "title": "php/php-src#12167"`),
			files{template + "values": "# {{SLUG}} {{PROJECT}} {{ISSUE}} {{ISSUE_URL}} {{TITLE}}"},
		))
		_, err := scaffold.Request{Issue: arg, Layer: 2}.Run(w)
		testkit.Must(t, err)
		testkit.Equal(t, "# "+want, testkit.Read(t, w.Root, "src/layer2_docker", strings.Fields(want)[0], "values"))
	}
}

func TestNewKeepsAValueText(t *testing.T) {
	const title = `</script> "a" 'b' \ $(>ran) ` + "`c` */ <i> {{SLUG}} #"
	w := sample.Open(t, files{
		template + "README.md":     "# {{TITLE}}",
		template + "recipe.json":   `{"schema_version": 1, "language": "TODO-fill-in", "symptom": "{{TITLE}}"}`,
		template + "index.html":    meta + `<h1 title="{{TITLE}}"><script>f("{{TITLE}}")</script>{{TITLE}}`,
		template + "Dockerfile":    "# {{TITLE}}\nFROM {{BASE_IMAGE}}\nCMD x",
		template + "bin/run.sh":    "#!/bin/sh\nprintf '%s\\n' \"{{TITLE}}\" '{{TITLE}}' {{TITLE}} # {{TITLE}}\n",
		template + ".dockerignore": "\xff\xfe\x00",
	})
	testkit.Must(t, os.Chmod(filepath.Join(w.Root, template, "bin/run.sh"), 0o755))
	result, err := scaffold.Request{Issue: "o/abacus#1", Layer: 2, Title: title}.Run(w)
	testkit.Must(t, err)
	const made = "src/layer2_docker/abacus-1/"
	dir := filepath.Join(w.Root, made)
	testkit.Contains(t, fmt.Sprint(result.Findings),
		made+`Dockerfile:2:6: note: "{{BASE_IMAGE}}"`, made+`recipe.json:3:15: note: "TODO-fill-in"`)

	var metadata struct{ Title, Symptom string }
	testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, dir, "recipe.json")), &metadata))
	testkit.Equal(t, title+title, metadata.Title+metadata.Symptom)
	const inMarkdown = "\\</script> \"a\" 'b' \\\\ $(>ran) \\`c\\` \\*/ \\<i> {{SLUG}} \\#"
	testkit.Equal(t, "# "+inMarkdown, testkit.Read(t, dir, "README.md"))
	const inHTML = `&lt;/script&gt; &#34;a&#34; &#39;b&#39; \ $(&gt;ran) ` + "`c` */ &lt;i&gt; {{SLUG}} #"
	page := testkit.Read(t, dir, "index.html")
	testkit.Contains(t, page, `title="`+inHTML+`"><script>f("\u003c/script> \u0022a`, "</script>"+inHTML)
	testkit.Contains(t, testkit.Read(t, dir, "Dockerfile"), "# "+title+"\n")
	testkit.Equal(t, "\xff\xfe\x00", testkit.Read(t, dir, ".dockerignore"))
	script := exec.Command("sh", "-c", "[ -x bin/run.sh ] && [ ! -x README.md ] && sh bin/run.sh")
	testkit.Equal(t, strings.Repeat(title+"\n", 3), testkit.Run(t, dir, 0, script).Stdout)
}

func TestNewKeepsUnderscoresText(t *testing.T) {
	root := start(t, scaffold.Request{Issue: "a-1", Layer: 2, Title: "__proto__ of a_b"})
	testkit.Contains(t, testkit.Read(t, root, "src/layer2_docker/a-1/README.md"), `# \_\_proto\_\_ of a_b`)
}

func TestNewRefusesAndLeavesNothing(t *testing.T) {
	w := sample.Open(t, files{
		"src/layer1_wasm/_template/x":     "-> nowhere",
		"src/layer2_docker/file-1":        "",
		"src/layer1_wasm/sdk-1/README.md": "# dart-lang/sdk#1",
	})
	for mention, q := range map[string]scaffold.Request{
		"has abacus-42 already":     {Issue: "o/abacus#42", Layer: 2},
		"has file-1 already":        {Issue: "file-1", Layer: 2},
		"is that of src/layer3":     {Issue: "tickd-torn-counter", Layer: 2},
		"would not be taken":        {Issue: "tests", Layer: 2},
		"pass --slug project-123":   {Issue: "https://github.com/o/r", Layer: 2},
		`"https://example.com/o/r`:  {Issue: "https://me:secret@example.com/o/r/issues/1", Layer: 2},
		"pass --slug project-9":     {Issue: "https://bugs.example.com/issues/9", Layer: 2},
		"pass --slug project-12000": {Issue: "https://bugs.example.org/p/v8/issues/detail?id=12000", Layer: 2},
		"pass --slug project-77":    {Issue: "https://github.com/orgs/community/discussions/77", Layer: 2},
		"pass --slug project-7":     {Issue: "o/2048#7", Layer: 2},
		"is dart-lang/sdk here":     {Issue: "dotnet/sdk#300", Layer: 2},
		"is not a web URL":          {Issue: "ftp://example.com/1", Slug: "a-1", Layer: 2},
		"the bug is issue 2":        {Issue: "o/a#2", Slug: "a-1", Layer: 2},
		"is not a slug":             {Issue: "o/a#2", Slug: "../a", Layer: 2},
		"one line":                  {Issue: "a-1", Title: "a\nRUN x", Layer: 2},
		"--base must be":            {Issue: "a-1", Base: "a\nRUN x", Layer: 2},
		"--layer must be":           {Issue: "a-1"},
		"only for layers 1 and 2":   {Issue: "a-1", Layer: 3},
		"is dangling":               {Issue: "a-1", Layer: 1},
		"file name too long":        {Issue: strings.Repeat("a", 300), Layer: 2},
	} {
		_, err := q.Run(w)
		testkit.Contains(t, fmt.Sprint(err), mention)
	}
	testkit.Equal(t, []string{"abacus-locale-comma", "file-1"}, testkit.Names(t, w.Root+"/src/layer2_docker"))

	empty := t.TempDir()
	fresh := sample.With(t, settings.Flags{Root: empty + "/new", Repo: "o/bugs", MayBeEmpty: true})
	_, err := scaffold.Request{Issue: strings.Repeat("a", 300), Layer: 1}.Run(fresh)
	testkit.Contains(t, fmt.Sprint(err), "cannot make")
	testkit.Equal(t, nil, testkit.Names(t, empty))
}

func TestNewTakesAnyWebURLWithASlug(t *testing.T) {
	for _, url := range []string{
		"https://issues.example.org/jira/browse/A-1", "https://bugs.example.org/cgi-bin/bugreport.cgi?bug=1",
		"http://localhost:8080/lists/2026/é.html#1", "https://example.org/show_bug.cgi?id=2",
	} {
		w := sample.Open(t, files{template + "url": "# at {{ISSUE_URL}} {{ISSUE}}"})
		_, err := scaffold.Request{Issue: url, Slug: "a-1", Layer: 2}.Run(w)
		testkit.Must(t, err)
		testkit.Equal(t, "# at "+url+" 1", testkit.Read(t, w.Root, "src/layer2_docker/a-1/url"))
	}
}

func TestNewFillsInOnlyWhereTheSyntaxIsKnown(t *testing.T) {
	const title, same = "escape=sort: isn't stable", "(as it is)"
	for name, c := range map[string]struct{ content, want string }{
		"README.md": {
			"---\ntitle: {{TITLE}}\nslug: {{SLUG}}\n---\n# {{TITLE}}",
			"---\ntitle: {{TITLE}}\nslug: a-1\n---\n# " + title,
		},
		"main.rs":    {"// On {{TITLE}}\nlet s = \"{{TITLE}}\";", "// On " + title + "\nlet s = \"{{TITLE}}\";"},
		"a.php":      {"$s = '{{TITLE}}';", same},
		"Dockerfile": {"# {{TITLE}}\nFROM a:1", same},
		"a.sh":       {"cat <<E\n{{TITLE}}\nE", same},
		"a.bin":      {"\x00\xff{{SLUG}}", same},
	} {
		w := sample.Open(t, files{template + name: c.content})
		_, err := scaffold.Request{Issue: "a-1", Layer: 2, Title: title}.Run(w)
		testkit.Must(t, err)
		want := strings.Replace(c.want, same, c.content, 1)
		testkit.Equal(t, want, testkit.Read(t, w.Root, "src/layer2_docker/a-1", name))
	}
}

func TestNewInATreeThatBuildsItsPages(t *testing.T) {
	w := sample.Open(t, files{
		template + "README.md":           "",
		template + "test_{{PROJECT}}.py": "",
		template + "page.en.html":        "",
		template + "index.html":          "",
		"src/layer1_wasm/_template":      sample.Gone,
		sample.Abacus + "/page.en.html":  "",
	})
	_, err := scaffold.Request{Issue: "a-1", Layer: 2}.Run(w)
	testkit.Must(t, err)
	made := testkit.Names(t, w.Root+"/src/layer2_docker/a-1")
	testkit.Equal(t, []string{"README.md", "page.en.html", "test_a.py"}, made)
	result, err := scaffold.Request{Issue: "a-2", Layer: 1}.Run(w)
	testkit.Must(t, err)
	testkit.Contains(t, fmt.Sprint(result.Findings), "build needs page.en.html", "build needs i18n.ja.json")
}
