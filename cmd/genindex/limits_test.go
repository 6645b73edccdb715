//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/testkit/sample"
)

// A flood is a file that is as hard to read as its size allows.
type flood struct {
	start, unit, end string // the unit is repeated; a # in it becomes a number that counts up
	size             document.Limit
}

func (f flood) write(t *testing.T, path string) {
	t.Helper()
	text := make([]byte, 0, f.size)
	text = append(text, f.start...)
	before, after, counts := strings.Cut(f.unit, "#")
	for i := int64(0); len(text)+len(f.unit)+len(f.end)+10 < int(f.size); i++ {
		text = append(text, before...)
		if counts {
			text = append(strconv.AppendInt(text, i, 36), after...)
		}
	}
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.Must(t, os.WriteFile(path, append(text, f.end...), 0o666))
}

// capped runs a command line with 1 GiB of memory, and returns what it has said. It may not crash.
func capped(t *testing.T, root, line string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", "ulimit -d 1048576 && exec genindex "+line)
	cmd.Dir = root
	start := time.Now()
	said, _ := cmd.CombinedOutput() // a refusal will do as well as a result
	t.Logf("%q took %v", line, time.Since(start))
	if !cmd.ProcessState.Exited() || bytes.Contains(said, []byte("goroutine ")) {
		t.Errorf("genindex %s has crashed: %.300s", line, said)
	}
	return string(said)
}

func TestEachInputAtItsLimitAndPastIt(t *testing.T) {
	testkit.Long(t)
	const (
		index    = `{"index": "v1", "contract": "v1", "recipes": [`
		entry    = `{"slug": "a#", "layer": 1, "page_url": "https://example.com/repro/a/b/", "tags": [`
		snapshot = `{"contract": "v1", "verdict": "reproduced", "exit_code": 0, "image_tag": "a", "image_digest": "",
			"captured_at": "2026-01-31T12:00:00Z", "stderr_tail": "", "stdout": "`
		roundtrip = `{"schema_version": 1, "slug": "abacus-42", "upstream_issue": "https://example.com/", ` +
			`"status": "draft", "updated_at": "2026-01-31T12:00:00Z", "notes": [`
		readsIndex = "check; validate; diff " + recipes
		overlay    = "docs/site/_data/projects.json"
	)
	page, module, readme := sample.Abacus+"/index.html", sample.Abacus+"/repro.js", sample.Abacus+"/README.md"
	longTags := strings.Repeat(`"`+strings.Repeat("a", 30)+`",`, 19) + "0]},"
	const unchecked, dockerfile = "[not-checked]", sample.Comma + "/Dockerfile"
	for _, c := range []struct {
		path     string
		flood    flood
		commands string
		past     string // what is said of a file that is larger; "" if another row tries that
	}{
		{recipes, flood{index, "0,", "0]}", document.MaxIndex}, readsIndex, "limit of 128 MiB"},
		{recipes, flood{index, entry + longTags, entry + "]}]}", document.MaxIndex}, readsIndex, ""},
		{recipes, flood{index + entry, "[" + strings.Repeat("0,", 999) + "0],", "0]}]}", 7 << 20}, readsIndex, ""},
		{recipes, flood{index, entry + strings.Repeat("0,", 190_000) + "0]},", "0]}", 7 << 20}, "validate", ""},
		{recipes, flood{index, "\n", "]}", document.MaxIndex}, "check; --quiet", ""},
		{
			sample.Comma + "/verdict.json", flood{snapshot, `\u0001`, `"}`, document.MaxSnapshot},
			"lint", "limit of 100 MiB",
		},
		{sample.Comma + "/verdict.json", flood{snapshot + `\n`, "aaaaaaaa", `"}`, document.MaxSnapshot}, "lint", ""},
		{
			overlay, flood{`{"projects": {`, `"project-without-any-#": {},`, `"": {}}}`, document.MaxOverlay},
			"lint; site s", "limit of 16 MiB",
		},
		{overlay, flood{`{"projects": {"abacus": {"tagline": "`, "<", `"}}}`, document.MaxOverlay}, "site s", ""},
		{sample.Abacus + "/roundtrip.json", flood{roundtrip, "0,", "0]}", document.MaxFile}, "lint", "limit of 1 MiB"},
		{
			"genindex.toml", flood{"[redirects]\n", `"a/#" = "abacus-42"` + "\n", "", document.MaxFile},
			"lint", "limit of 1 MiB",
		},
		{"genindex.toml", flood{"exclude = [", "0,", "]", document.MaxFile}, "check", ""},
		{page, flood{"", "<img src=#>", "", document.MaxChecked}, "lint; stage s", unchecked},
		{page, flood{`<img srcset="`, "# 1x,", `">`, document.MaxChecked}, "lint", ""},
		{page, flood{"<img ", "# ", ">", document.MaxChecked}, "lint", ""},
		{
			page, flood{`<base href="` + strings.Repeat("a/", 990) + `">`, "<img src=#>", "", document.MaxChecked},
			"lint", "",
		},
		{module, flood{"[", "0,", "]", document.MaxChecked}, "lint; stage s", unchecked},
		{module, flood{"", `import"./#.js";`, "", document.MaxChecked}, "lint", ""},
		{module, flood{"", "=/[", "", document.MaxChecked}, "lint", ""},
		{module, flood{"", "`${", "", document.MaxChecked}, "lint", ""},
		{dockerfile, flood{"", "FROM a\n", "", document.MaxDockerfile}, "lint", "limit of 256 KiB"},
		{dockerfile, flood{"FROM a\nRUN ", "a\\\n", "", document.MaxDockerfile}, "lint", ""},
		{sample.Comma + "/repro.sh", flood{"", "TODO:\n", "", document.MaxChecked}, "lint", unchecked},
		{readme, flood{"# A\n", "[a](", "", document.MaxReadme}, "site s", "[not-rendered]"},
		{readme, flood{"# A\n", "*a_ ", "", document.MaxReadme}, "site s", ""},
		{readme, flood{"# A\n", "<a ", "", document.MaxReadme}, "site s", ""},
		{readme, flood{"# A\n", "a_", "", document.MaxReadme}, "site s", ""},
		{readme, flood{"# A\n", "[#]: b\n", "", document.MaxReadme}, "site s", ""},
		{readme, flood{"# A\n" + strings.Repeat("- ", 60) + "a", "\n", "", document.MaxReadme}, "site s", ""},
		{readme, flood{"# A\n", "## a\n", "", document.MaxReadme}, "site s", ""},
		{readme, flood{"# A\n\na|b\n-|-\n", "`\\|`|\n", "", document.MaxReadme}, "site s", ""},
		{
			"s/.genindex-staged.json", flood{`{"version": 1, "files": {`, `"repro/#/a":"",`, `"":""}}`, 8 << 20},
			"stage s", "limit of 8 MiB",
		},
		{
			"s/.genindex-staged.json", flood{`{"version": 1, "files": {"repro/`, "a/", `a": ""}}`, 8 << 20},
			"stage s", "",
		},
	} {
		t.Run(fmt.Sprintf("%s of %.20q", path.Base(c.path), c.flood.unit), func(t *testing.T) {
			root := example(t)
			c.flood.write(t, filepath.Join(root, c.path))
			commands := strings.Split(c.commands, "; ")
			for _, line := range commands {
				if said := capped(t, root, line); strings.Contains(said, "larger than the limit") {
					t.Errorf("genindex %s refuses a file that is within its limit: %.300s", line, said)
				}
			}
			if c.past != "" {
				testkit.Must(t, os.Truncate(filepath.Join(root, c.path), 255<<20))
				for _, line := range commands {
					testkit.Contains(t, capped(t, root, line), c.past)
				}
			}
		})
	}
}

func TestFortyRoundtripsAtTheirLimits(t *testing.T) {
	testkit.Long(t)
	root := example(t)
	const nested = document.MaxDepth - 1 // each value is then indented by 128 spaces in the index
	for i := range 40 {
		dir := fmt.Sprint(root, "/src/layer1_wasm/a-", i)
		testkit.Write(t, dir+"/README.md", "# A")
		testkit.Write(t, dir+"/roundtrip.json", fmt.Sprintf(
			`{"schema_version": 1, "slug": "a-%d", "upstream_issue": "a", "status": "a", `+
				`"updated_at": "a", "a": %s%s0%s}`,
			i, strings.Repeat("[", nested), strings.Repeat(`"`+strings.Repeat("a", 48)+`",`, document.Small.Values-100),
			strings.Repeat("]", nested)))
	}
	testkit.Contains(t, capped(t, root, ""), "44 recipes")
}

func TestIndexOf100000RecipesOpens(t *testing.T) {
	testkit.Long(t)
	root := example(t)
	entry := testkit.Read(t, root, recipes)
	entry = entry[strings.Index(entry, "    {"):strings.Index(entry, "\n    },")] + "\n    },\n"
	before, after, _ := strings.Cut(entry, "abacus-42")
	start := `{"index": "v1", "contract": "v1", "recipes": [`
	size := document.Limit((len(entry) + 5) * 100_000)
	flood{start, before + "abacus-a#" + after, before + "abacus-42" + after[:len(after)-2] + "]}", size}.
		write(t, root+"/old.json")
	testkit.Contains(t, capped(t, root, "validate --kind index old.json"), "valid: 1 index")
	testkit.Contains(t, capped(t, root, "diff old.json"), "3 recipes added, 100")
}
