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
	// An item of a list starts with its codes, and the fatal ones are in bold.
	heads := matches("(?m)^- ([^:]+):", testkit.Read(t, testkit.Repo("docs/findings.md")))
	listed := strings.Join(heads, " ")
	testkit.Contains(t, strings.Join(declared, " "), "wrong-type")
	testkit.Equal(t, declared, matches("`([a-z-]+)`", listed))
	testkit.Equal(t, matches(`([a-z-]+)`, fmt.Sprint(finding.Fatal)), matches("\\*\\*`([a-z-]+)`", listed))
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

func TestManualLinksLeadSomewhere(t *testing.T) {
	files := snapshot(t, testkit.Repo("docs"))
	files[testkit.Repo("README.md")] = testkit.Read(t, testkit.Repo("README.md"))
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
