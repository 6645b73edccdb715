package target

import (
	"fmt"
	"testing"
	"time"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

const twoEntries = `{"index": "v1", "recipes": [{"slug": "a-2", "layer": 2}, ` +
	`{"slug": "a-3", "layer": 3, "expected_verdict": "unreproduced"}]}`

// finderIn returns one whose current directory has the files, in a job of the repository someone/else.
func finderIn(t *testing.T, files testkit.Files) Finder {
	t.Helper()
	files["recipes.json"] = twoEntries
	t.Chdir(files.Dir(t))
	t.Setenv("GITHUB_REPOSITORY", "someone/else")
	t.Setenv("GITHUB_REPOSITORY_OWNER", "")
	return Finder{Index: "recipes.json", Config: runner.Config{Timeout: time.Minute}}
}

func TestSlugNamesTheImageThatPublishWouldPush(t *testing.T) {
	for settings, want := range map[string]string{
		"no tree":                 "ghcr.io/aletheia-works/vivarium-a-2:latest",
		"":                        "ghcr.io/someone/else-a-2:latest",
		`repo = "Example/bugs"`:   "ghcr.io/example/bugs-a-2:latest",
		`image_prefix = "o/n-"`:   "docker.io/o/n-a-2:latest",
		`image_prefx = "o/typo-"`: "cannot use genindex.toml",
	} {
		files := testkit.Files{}
		if settings != "no tree" {
			files["genindex.toml"] = settings
			files["src/layer2_x/a-2/README.md"] = ""
		}
		r, err := finderIn(t, files).Resolve(t.Context(), Name{Slug: "a-2"})
		if err != nil {
			testkit.Equal(t, want, err.Error())
		} else {
			testkit.Equal(t, want, r.Image.Ref)
		}
	}
}

func TestWhatIsExpectedOfASlug(t *testing.T) {
	f := finderIn(t, testkit.Files{})
	for name, want := range map[Name]contract.Verdict{
		{Slug: "a-2"}:                                contract.Reproduced,
		{Slug: "a-2", Expect: contract.Any}:          contract.Reproduced, // so that a fix is confirmed
		{Slug: "a-2", Expect: contract.Unreproduced}: contract.Unreproduced,
		{Slug: "a-3", Image: "other"}:                contract.Unreproduced,
	} {
		r, err := f.Resolve(t.Context(), name)
		testkit.Must(t, err)
		testkit.Equal(t, want, r.Expected)
		testkit.Equal(t, name.Slug == "a-3", r.Image.IsReplay)
	}
}

func TestStubIsNoReproduction(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{
			"repro.sh", "set -u\n# TODO(replace this stub): write it",
			`repro.sh:2:3: warning: "TODO(replace this stub)" marks`,
		},
		{"bin/repro.py", "TODO: replace this line with the reproduction", `bin/repro.py:1:1: warning: "TODO:" marks`},
		{"repro.sh", testkit.Savings("\nTODO(replace this stub)")["utf16le"], "repro.sh:2:"},
		{"repro.sh", "# TODO: make it quicker\n# TODO(me): and shorter", "<nil>"},
		{"README.md", "Remove the TODO(replace this stub)", "<nil>"},
		{"repro.sh~", "TODO(replace this stub)", "<nil>"},
	} {
		testkit.Contains(t, fmt.Sprint(CheckWritten(testkit.Files{c.name: c.content}.FS(), ".")), c.want)
	}
}
