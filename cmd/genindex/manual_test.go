package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func matches(pattern, text string) []string {
	var found []string
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	slices.Sort(found)
	return found
}

func TestManualListsEveryCode(t *testing.T) {
	declared := matches(`Code = "(.+)"`, testkit.Read(t, testkit.Repo("internal/finding/code.go")))
	codesThatAre := func(severity string) []string {
		cells := matches(`(?m)^\| ([^|]+) \| (?:`+severity+`) \|`, testkit.Read(t, testkit.Repo("docs/findings.md")))
		return matches("`([a-z-]+)`", strings.Join(cells, " "))
	}
	testkit.Contains(t, strings.Join(declared, " "), "wrong-type")
	testkit.Equal(t, declared, codesThatAre("fatal|error|warning|note"))
	testkit.Equal(t, matches(`([a-z-]+)`, fmt.Sprint(finding.Fatal)), codesThatAre("fatal"))
	testkit.Equal(t, declared, matches(`([a-z-]+)`, fmt.Sprint(finding.Fatal, finding.Adjustable)))
}

func TestManualListsEveryFlag(t *testing.T) {
	manual, root := testkit.Read(t, testkit.Repo("docs/genindex.md")), newRootCommand()
	for _, cmd := range append(root.Commands(), root) {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { testkit.Contains(t, manual, "`--"+f.Name) })
	}
}

func TestManualExamplesAreValid(t *testing.T) {
	for _, c := range []struct{ page, language, file string }{
		{"index", "json", "recipes.json"},
		{"recipe", "json", "recipe.json"},
		{"affected", "json", "affected.json"},
		{"roundtrip", "json", "roundtrip.json"},
		{"preview", "json", "preview.json"},
		{"snapshot", "json", "verdict.json"},
		{"manifest", "toml", "manifest.toml"},
	} {
		dir := t.TempDir()
		testkit.Write(t, filepath.Join(dir, c.file), testkit.Example(t, "docs/formats/"+c.page+".md", c.language, ""))
		genindex(t, dir, 0, "validate")
	}

	root := example(t)
	testkit.Write(t, filepath.Join(root, "genindex.toml"), testkit.Example(t, "docs/genindex.md", "toml", ""))
	overlay := testkit.Example(t, "docs/formats/projects.md", "json", "")
	testkit.Write(t, filepath.Join(root, "docs/site/_data/projects.json"), overlay)
	genindex(t, root, 0, "--strict")
	for _, page := range []string{"findings", "contract", "publishing", "versions"} {
		testkit.Write(t, filepath.Join(root, "genindex.toml"), testkit.Example(t, "docs/"+page+".md", "toml", ""))
		genindex(t, root, 0, "validate")
	}
	testkit.Write(t, filepath.Join(root, "genindex.toml"), testkit.Example(t, "docs/publishing.md", "toml", "retired"))
	genindex(t, root, 0, "stage", "docs/doc_build")
	testkit.Contains(t, testkit.Read(t, root, projects), `"tagline_ja"`, `"project": "tickd"`)
}

func TestSettingsOfTheGuideLetVivariumsReplayPass(t *testing.T) {
	root := vivarium(t)
	testkit.Contains(t, genindex(t, root, 1, "lint", "--strict", "lost-update").Stderr, "[dead-url]")
	testkit.Write(t, filepath.Join(root, "genindex.toml"), testkit.Example(t, "docs/migrating.md", "toml", ""))
	if said := genindex(t, root, 0, "stage", "site").Stderr; strings.Contains(said, "thirdway/lost-update: ") {
		t.Error(said)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	files := snapshot(t, testkit.Repo("docs"))
	files[testkit.Repo("README.md")] = testkit.Read(t, testkit.Repo("README.md"))
	files[testkit.Repo("CHANGELOG.md")] = testkit.Read(t, testkit.Repo("CHANGELOG.md"))
	delete(files, testkit.Repo("docs/site.png"))
	for page, text := range files {
		for _, link := range matches(`\]\(([^):]+)\)`, text) {
			name, anchor, hasAnchor := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(name, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if hasAnchor && !slices.Contains(anchors(files[target]), anchor) {
				t.Errorf("%s: no heading for %s", page, link)
			}
		}
	}
}

// anchors returns those that GitHub gives to the headings of a page.
func anchors(page string) []string {
	headings := matches(`(?m)^#+ (.+)`, strings.ToLower(page))
	for i, heading := range headings {
		headings[i] = regexp.MustCompile(`[^a-z0-9-]`).ReplaceAllString(strings.ReplaceAll(heading, " ", "-"), "")
	}
	return headings
}
