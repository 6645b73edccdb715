//go:build unix

package stage_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/stage"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

type files = testkit.Files

const abacus, comma, torn = sample.Abacus, sample.Comma, sample.Torn

func stageInto(t *testing.T, w *settings.Workspace, dir string) finding.Result {
	t.Helper()
	result, err := (stage.Request{Dir: dir}).Run(w)
	testkit.Must(t, err)
	return result
}

func TestStage(t *testing.T) {
	w, out := sample.Open(t, files{
		abacus + "/pkg/out/a.wasm": "kept", abacus + "/linked.js": "-> repro.js", abacus + "/i18n.ja.json": "{}",
		abacus + "/target/x": "", abacus + "/out/x": "", abacus + "/.env": "",
		abacus + "/pkg/.cache/x": "", abacus + "/pkg/node_modules/x": "",
		"src/layer1_wasm/_assets/chrome.js": "one", "src/layer2_docker/_assets/chrome.js": "two",
		"src/layer1_wasm/_assets/sw.js": "same", "src/layer2_docker/_assets/sw.js": "same",
		"src/layer2_docker/_layer2/a.js": "",
		"genindex.toml":                  "[redirects]\n'old/comma' = 'abacus-locale-comma'",
	}), t.TempDir()
	testkit.Must(t, os.Chmod(filepath.Join(w.Root, comma, "repro.sh"), 0o755))
	testkit.Write(t, out+"/repro/abacus/index.html", "the site's own")

	result := stageInto(t, w, out)
	testkit.Equal(t, []string{
		abacus + "/i18n.ja.json note no-translation",
		"src/layer2_docker/_assets/chrome.js warning shared-conflict",
	}, testkit.Brief(result.Findings))
	testkit.Contains(t, result.Findings[1].Message, "src/layer1_wasm/_assets/chrome.js")
	for dir, want := range map[string]string{
		"abacus":     "42 _assets _layer2 _shared index.html locale-comma",
		"quill-core": "7 _assets _shared",
		"tickd":      "_assets _shared torn-counter",
		"abacus/42": "README.md affected.json i18n.ja.json index.html linked.js pkg recipe.json " +
			"repro.js roundtrip.json",
		"abacus/42/pkg": "out",
		"old/comma":     "index.html verdict.json",
	} {
		testkit.Equal(t, want, strings.Join(testkit.Names(t, out+"/repro/"+dir), " "))
	}
	testkit.Equal(t, "one", testkit.Read(t, out, "repro/abacus/_assets/chrome.js"))
	testkit.Contains(t, testkit.Read(t, out, "repro/old/comma/index.html"),
		`url=../../abacus/locale-comma/"`,
		`"canonical" href="https://example.github.io/catalogue/repro/abacus/locale-comma/"`)
	testkit.Contains(t, testkit.Read(t, out, "ja/repro/abacus/42/index.html"), `url=../../../../repro/abacus/42/"`)
	stat := func(name string) fs.FileInfo {
		info, err := os.Lstat(filepath.Join(out, "repro", name))
		testkit.Must(t, err)
		return info
	}
	script, linked := stat("abacus/locale-comma/repro.sh").Mode(), stat("abacus/42/linked.js").Mode()
	testkit.Equal(t, [2]fs.FileMode{0o100, 0}, [2]fs.FileMode{script & 0o100, linked &^ 0o666})

	// Only what has changed is written again, also if its length has not, and a translation stays.
	before := stat("abacus/42/index.html")
	testkit.Write(t, filepath.Join(w.Root, abacus, "pkg/out/a.wasm"), "KEPT")
	testkit.Must(t, os.Chmod(filepath.Join(w.Root, comma, "repro.sh"), 0o644))
	testkit.Write(t, out+"/ja/repro/abacus/42/index.html", "translated")
	inSite := 0
	testkit.Must(t, filepath.WalkDir(out, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			inSite++
		}
		return err
	}))
	const changed, sitesOwn = 2, 3 // with the record
	counts := fmt.Sprintf("; %d files written, %d current", changed, inSite-changed-sitesOwn)
	testkit.Contains(t, stageInto(t, w, out).Summary, counts)
	wasm := testkit.Read(t, out, "repro/abacus/42/pkg/out/a.wasm")
	testkit.Equal(t, "KEPT translated", wasm+" "+testkit.Read(t, out, "ja/repro/abacus/42/index.html"))
	testkit.Equal(t, true, os.SameFile(before, stat("abacus/42/index.html")))
}

func TestStageCopiesNothingFromABadTree(t *testing.T) {
	for mention, changes := range map[string]files{
		"invalid-json":          {abacus + "/recipe.json": "{"},
		"leads out of the root": {abacus + "/x": "-> ../../../../secret"},
		"is absolute":           {"src/layer1_wasm/_shared/x": "-> /etc"},
		"no end to its files":   {abacus + "/x": "-> .."},
		`called ".env"`:         {abacus + "/config": "-> ../../../.env", ".env": ""},
		`called "node_modules"`: {abacus + "/x": "-> ../node_modules/a", "src/layer1_wasm/node_modules/a": ""},
		`called "target"`:       {comma + "/x": "-> ../../layer1_wasm/abacus-42/target", abacus + "/target/a": ""},
		`called "_template"`:    {abacus + "/x": "-> ../_template/README.md"},
		`called "quill-core-7"`: {
			abacus + "/x":   "-> ../quill-core-7/README.md",
			"genindex.toml": "exclude = ['quill-*']",
		},
		`called "layer3_replay"`: {
			abacus + "/x":   "-> ../../layer3_replay/torn-counter/README.md",
			"genindex.toml": "exclude = ['layer3*']",
		},
		`called ".secrets"`:     {"src/layer1_wasm/_keys": "-> ../../.secrets", ".secrets/key": ""},
		"a .git is never":       {abacus + "/x": "-> lib/.git/config", abacus + "/lib/.git/config": ""},
		"is the live page":      {"genindex.toml": "[redirects]\n'abacus/42' = 'torn-counter'"},
		"two plain names":       {"genindex.toml": "[redirects]\n'../x' = 'torn-counter'"},
		"no recipe with a page": {"genindex.toml": "[redirects]\n'a/b' = 'nothing'"},
	} {
		out := t.TempDir()
		result := stageInto(t, sample.Open(t, changes), out)
		testkit.Contains(t, fmt.Sprint(result.Failed, result.Findings), "true", mention)
		testkit.Equal(t, nil, testkit.Names(t, out))
	}
}

func TestStageStaysInItsPlace(t *testing.T) {
	w, outside := sample.Open(t, files{"way": "-> src/layer1_wasm"}), t.TempDir()
	testkit.Must(t, os.Symlink(outside, filepath.Join(w.Root, "docs/repro")))
	for dir, want := range map[string]string{
		abacus + "/new":     "inside a layer",
		"src/layer2_docker": "inside a layer",
		"way":               "inside a layer",
		"docs":              "cannot write",
	} {
		_, err := (stage.Request{Dir: filepath.Join(w.Root, dir)}).Run(w)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
	testkit.Equal(t, nil, testkit.Names(t, outside))
}

// preview and pending are recipes that have no page.
var (
	preview = files{
		"src/layer3_replay/domain.json":          `{"domain": "example.com"}`,
		"src/layer3_replay/shown-1/recipe.json":  `{"schema_version": 1, "title": "P", "language": "c"}`,
		"src/layer3_replay/shown-1/preview.json": `{"repository": "a/b", "commit": "` + strings.Repeat("a", 40) + `"}`,
	}
	pending = files{
		"src/layer3_replay/later-1/recipe.json": `{"schema_version": 1, "title": "L", "language": "c", ` +
			`"expected_runtime": "formicarium", "guests": [` + testkit.Guest("baseline", false) + `]}`,
	}
)

func TestStageLeavesOutWhatHasNoPage(t *testing.T) {
	out := t.TempDir()
	stageInto(t, sample.Open(t, sample.Join(preview, pending, files{"src/layer2_docker/_shared/own.js": ""})), out)
	testkit.Equal(t, []string{"abacus", "quill-core", "tickd"}, testkit.Names(t, out+"/repro"))
	testkit.Equal(t, []string{"own.js", "style.css", "verdict.js"}, testkit.Names(t, out+"/repro/abacus/_shared"))
	testkit.Equal(t, []string{"style.css", "verdict.js"}, testkit.Names(t, out+"/repro/tickd/_shared"))

	for _, slug := range []string{"later-1", "shown-1"} {
		redirect := files{"genindex.toml": "[redirects]\n'a/b' = '" + slug + "'"}
		result := stageInto(t, sample.Open(t, sample.Join(preview, pending, redirect)), out)
		testkit.Contains(t, fmt.Sprint(result.Failed, result.Findings), "true", "no recipe with a page")
	}
}

func TestStageCopiesNothingIfTheSiteIsInTheWay(t *testing.T) {
	w := sample.Open(t, files{"genindex.toml": "[redirects]\n'old/about.html' = 'abacus-42'"})
	out := files{"repro/old/about.html": "the site's own"}.Dir(t)
	testkit.Equal(t, []string{"genindex.toml:5:1 error bad-redirect"}, testkit.Brief(stageInto(t, w, out).Findings))
	testkit.Equal(t, []string{"old"}, testkit.Names(t, out+"/repro"))

	for _, obstacle := range []string{"repro/tickd", "repro/tickd/torn-counter/index.html/x"} {
		out := files{obstacle: ""}.Dir(t)
		_, err := (stage.Request{Dir: out}).Run(w)
		testkit.Contains(t, fmt.Sprint(err), "cannot write")
		testkit.Equal(t, []string{"tickd"}, testkit.Names(t, out+"/repro"))
	}
}

func TestStageRemovesAKilledRunsFiles(t *testing.T) {
	out := files{"repro/abacus/42/.genindex-0123456789abcdef.tmp": ""}.Dir(t)
	stageInto(t, sample.Open(t, nil), out)
	testkit.Equal(t, "README.md", testkit.Names(t, out+"/repro/abacus/42")[0])
}

func TestSharedFileGivesWayToALowerLayersDirectory(t *testing.T) {
	out := t.TempDir()
	w := sample.Open(t, files{"src/layer1_wasm/_shared/lib/a.js": "kept", "src/layer2_docker/_shared/lib": "a file"})
	result := stageInto(t, w, out)
	testkit.Equal(t, []string{"src/layer2_docker/_shared/lib warning shared-conflict"}, testkit.Brief(result.Findings))
	testkit.Equal(t, "kept", testkit.Read(t, out, "repro/abacus/_shared/lib/a.js"))
}

func TestLinksThatMultiplyAreRefused(t *testing.T) {
	levels := files{abacus + "/6/file": ""}
	for level := range 6 {
		for link := range 10 {
			levels[fmt.Sprintf("%s/%d/%d", abacus, level, link)] = fmt.Sprint("-> ../", level+1)
		}
	}
	result, err := site.Load(sample.Open(t, levels), nil)
	testkit.Must(t, err)
	testkit.Equal(t, []string{abacus + " error too-large"}, testkit.Brief(result.Findings))
}

func TestStageListsWhatItLeavesOut(t *testing.T) {
	w := sample.Open(t, files{
		".gitignore":       "*.key\nvenv",
		abacus + "/a.key":  "",
		abacus + "/venv/a": "",
		abacus + "/venv/b": "",
	})
	result, err := stage.Request{Dir: t.TempDir(), ListLeftOut: true}.Run(w)
	testkit.Must(t, err)
	testkit.Contains(t, result.Summary, ", 3 left out")
	testkit.Equal(t, []string{
		abacus + "/a.key note left-out",
		abacus + "/venv note left-out",
		comma + "/.vivarium note left-out",
	}, testkit.Brief(result.Findings))
}
