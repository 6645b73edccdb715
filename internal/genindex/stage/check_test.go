//go:build unix

package stage_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

func TestStageTranslation(t *testing.T) {
	out := files{"ja/repro/abacus/42/index.html": "the site's own"}.Dir(t)
	result := stageInto(t, sample.Open(t, files{
		abacus + "/i18n.ja.json":         "{}",
		abacus + "/index.ja.html":        `<base href="/catalogue/repro/abacus/42/"><script src="repro.js"></script>`,
		abacus + "/coi-serviceworker.js": "",
		abacus + "/_formicarium/a/b.js":  "",
		"genindex.toml":                  "[redirects]\n'old/1' = 'abacus-42'",
	}), out)
	testkit.Equal(t, nil, testkit.Brief(result.Findings))
	translated := testkit.Names(t, out+"/ja/repro/abacus/42")
	testkit.Equal(t, []string{"_formicarium", "coi-serviceworker.js", "index.html"}, translated)
	testkit.Contains(t, testkit.Read(t, out, "ja/repro/abacus/42/index.html"), "<base")
	const want = "README.md _formicarium affected.json coi-serviceworker.js i18n.ja.json index.html " +
		"recipe.json repro.js " +
		"roundtrip.json"
	testkit.Equal(t, want, strings.Join(testkit.Names(t, out+"/repro/abacus/42"), " "))
	testkit.Contains(t, testkit.Read(t, out, "ja/repro/old/1/index.html"), `url=../../../../ja/repro/abacus/42/"`)
}

func TestStageGivesAssetsOnlyToPagesWithoutAny(t *testing.T) {
	const first = "src/layer1_wasm/_assets/first.js"
	for _, c := range []struct {
		changes files
		want    string
	}{
		{files{first: ""}, "[first.js]"},
		{files{first: "", "src/layer3_replay/_assets/own.js": ""}, "[own.js]"},
		{files{first: "", torn + "/index.html": sample.Gone}, "[]"},
	} {
		out := t.TempDir()
		testkit.Must(t, os.MkdirAll(out+"/repro/tickd/_assets", 0o777))
		stageInto(t, sample.Open(t, c.changes), out)
		testkit.Equal(t, c.want, fmt.Sprint(testkit.Names(t, out+"/repro/tickd/_assets")))
	}
}

func TestStageFindsWhatIsDead(t *testing.T) {
	page := func(text string) files { return files{abacus + "/index.html": text} }
	const first = abacus + "/index.html:1:1 warning dead-reference"
	for name, c := range map[string]struct {
		changes       files
		want, mention string
	}{
		"not built": {
			files{abacus + "/repro.js": sample.Gone, abacus + "/repro.ts": ""},
			abacus + "/index.html:9:1 warning dead-reference", "only repro.ts, so build the tree first",
		},
		"a module": {
			sample.Join(page("<script src=a.mjs></script>"), files{abacus + "/a.mts": ""}),
			first, "only a.mts",
		},
		"no page yet": {
			files{abacus + "/index.html": sample.Gone, abacus + "/page.en.html": ""},
			abacus + " warning dead-url", "needs building",
		},
		"no snapshot": {files{comma + "/verdict.json": sample.Gone}, comma + " warning dead-url", "--write-snapshots"},
		"no trace's":  {files{torn + "/verdict.json": sample.Gone}, torn + " warning dead-url", "--replay"},
		"a style sheet": {
			page(`<link rel="Alternate Stylesheet" href="../_shared/a.css?v=1">`),
			first, "src/layer1_wasm/_shared/a.css is missing",
		},
		"an image": {page(`<img srcset="repro.js 1x,a,b.png 2x">`), first, `"a,b.png"`},
		"a frame":  {page(`<iframe src="https://example.github.io/catalogue/repro/abacus/43/">`), first, ""},
		"a base": {
			page("<base href=../7/><base href=./>\r\n <script src=repro.js></script>"),
			abacus + "/index.html:2:2 warning dead-reference", "repro/abacus/7/repro.js",
		},
		"from the top": {
			page(`<script src="/repro/abacus/42/repro.js"></script>`),
			first, "which is under /catalogue/",
		},
		"an inline import": {
			page("<script type=module>\n/* import './no.js' */ import '../_shared/gone.js'</script>"),
			abacus + "/index.html:2:31 warning dead-reference", "_shared/gone.js is missing",
		},
		"a deep import": {
			sample.Join(page("<script type=module src=a.js></script>"), files{
				abacus + "/a.js": `import "lib"; import "./a.js"; export * from "../_shared/b.js"; ` +
					`import("./later.js")`,
				"src/layer1_wasm/_shared/b.js": `import { c } from "./gone.js"; const s = 'import "./no.js"'`,
			}),
			"src/layer1_wasm/_shared/b.js:1:19 warning dead-reference", "_shared/gone.js is missing",
		},
		"left out": {
			sample.Join(page("<img src=a.png>"), files{abacus + "/a.png": "", ".gitignore": "\n*.png"}),
			first,
			`a.png is left out, since .gitignore:2 ignores "*.png"; ` +
				`if it may be public, add include = ["` + abacus + `/a.png"]`,
		},
		"an LFS pointer": {
			files{abacus + "/e.wasm": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"},
			abacus + "/e.wasm warning lfs-pointer", "git lfs pull",
		},
		"translated": {
			files{abacus + "/i18n.ja.json": "", abacus + "/index.ja.html": `<script src=repro.js></script>`},
			abacus + "/index.ja.html:1:1 warning dead-reference", "ja/repro/abacus/42/repro.js",
		},
		"all alive": {sample.Join(
			files{abacus + "/a b.png": "", abacus + "/100%.png": ""},
			page(`<img src=" a%20b.png#x"><img src="100%.png"><img src=""><img src="data:,">
			<iframe src="../locale-comma"></iframe><script src="../own.js">"<img src=x>"</script>`+
				`<img src="/catalogue/logo.png"><img src="//example.com/catalogue/repro/x">
			<!-- <img src=x> --><template><img src=x></template><a href=x></a><link rel=canonical href=x>`),
		), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			w, out := sample.Open(t, c.changes), files{"repro/abacus/own.js": ""}.Dir(t)
			w.Strict = new(true)
			result := stageInto(t, w, out)
			testkit.Equal(t, c.want, strings.Join(testkit.Brief(result.Findings), "; "))
			testkit.Contains(t, fmt.Sprint(result.Findings), c.mention)
			testkit.Equal(t, c.want != "", len(testkit.Names(t, out+"/repro")) == 1)
		})
	}
}

func TestStageLeavesOutWhatIsExcludedOrPrivate(t *testing.T) {
	w, out := sample.Open(t, files{
		"src/layer1_wasm/_draft/a":              "",
		abacus + "/other":                       "-> ../quill-core-7",
		"src/layer1_wasm/quill-core-7/target/a": "",
	}), t.TempDir()
	stageInto(t, sample.With(t, settings.Flags{Root: w.Root, Exclude: []string{"_draft"}}), out)
	testkit.Equal(t, []string{"7", "_shared"}, testkit.Names(t, out+"/repro/quill-core"))
	linked := testkit.Names(t, out+"/repro/abacus/42/other")
	testkit.Equal(t, []string{"README.md", "index.html", "recipe.json", "repro.js"}, linked)
}

func TestStagingRunsMayOverlap(t *testing.T) {
	many := files{}
	for i := range 100 {
		many[fmt.Sprintf("%s/%d/a", abacus, i)] = ""
		many[fmt.Sprintf("%s/%d.bin", abacus, i)] = strings.Repeat("x", 100_000)
	}
	w := sample.Open(t, many)
	for range 5 {
		out := t.TempDir()
		var runs sync.WaitGroup
		for range 4 {
			runs.Go(func() {
				if _, err := (stage.Request{Dir: out}).Run(w); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
		testkit.Contains(t, stageInto(t, w, out).Summary, " 0 files written")
	}
}

func TestFileThatIsTooLargeToCheckIsPublishedWithANote(t *testing.T) {
	for _, module := range []string{
		strings.Repeat(" ", int(document.MaxChecked)) + `import "./gone.js"`,
		strings.Repeat(`import "./repro.js";`, webpage.MaxReferences) + `import "./gone.js"`,
	} {
		out := t.TempDir()
		result := stageInto(t, sample.Open(t, files{abacus + "/repro.js": module}), out)
		testkit.Equal(t, []string{abacus + "/repro.js note not-checked"}, testkit.Brief(result.Findings))
		testkit.Equal(t, len(module), len(testkit.Read(t, out, "repro/abacus/42/repro.js")))
	}
}
