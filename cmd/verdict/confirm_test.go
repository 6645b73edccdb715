//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

func TestFlakyRecipeReproduces(t *testing.T) {
	t.Parallel()
	root, out, slug := recipeTree(t), t.TempDir(), newSlug(t)
	// Each shows its bug on the second run, and only if that starts afresh.
	script := "[ -e /out/ran -a ! -e /ran ] && { " + showsBug + "; }; echo >/ran; echo >/out/ran; " + showsFix
	writeContainer(t, root, slug, image(t, ""), script)
	page := afterScript(t, 1, "unreproduced",
		`globalThis.shows = (await fetch("`+cdn(t)+`/once/a")).ok && !localStorage.ran; localStorage.ran = 1`,
		`= "unreproduced"`, `= shows ? "reproduced" : "unreproduced"`)
	writeRecipe(t, root, 1, "abacus-1", "", testkit.Files{"index.html": page})
	cmd := browsing(t, "run", "--out", out, "--write-snapshots", "--allow-failed=once/a",
		"--engine-arg=--volume="+out+":/out")
	printed := testkit.Run(t, root, 0, cmd)
	const flaky = "reproduced; warning: the recipe is flaky: the bug showed in 1 of 2 runs"
	testkit.Equal(t, 2, strings.Count(printed.Stdout, flaky))
	report := decode[struct {
		Recipes []struct{ Runs outcome.Counts }
	}](t, testkit.Read(t, out, "report.json"))
	for _, r := range report.Recipes {
		testkit.Equal(t, outcome.Counts{Reproduced: 1, Unreproduced: 1}, r.Runs)
	}
	testkit.Equal(t, contract.Reproduced, snapshotIn(t, root, slug).Verdict)
}

func TestRecordBuildsTheBranchAfresh(t *testing.T) {
	t.Parallel()
	root, slug := recipeTree(t), newSlug(t)
	flag := proveContainer(t, root, slug, "reproduced", "unreproduced")
	testkit.Write(t, root+"/src/layer2_x/"+slug+"/roundtrip.json", roundtripOf(slug, "draft"))
	dockerfile := strings.TrimPrefix(flag, "--branch-source=") + "/Dockerfile"
	const fetching = "RUN head /proc/sys/kernel/random/uuid >/fetched\nCMD head /fetched; sh /run.sh\n"
	testkit.Write(t, dockerfile, testkit.Read(t, dockerfile)+fetching)
	fetched := func(args ...string) string {
		args = append([]string{"compare", "--slug", slug, flag, "--out=o", "--confirm=1"}, args...)
		testkit.Run(t, root, 0, exec.Command("verdict", args...))
		return decode[contract.Snapshot](t, testkit.Read(t, root, "o", compare.BranchFile)).Stdout
	}
	first := fetched()
	testkit.Equal(t, []bool{true, false}, []bool{first == fetched(), first == fetched("--record")})
}

func TestStubIsNamedFirstAndNeverRun(t *testing.T) {
	t.Parallel()
	root := testkit.Files{
		"src/layer2_x/_template/README.md":  "# {{TITLE}}\n\nTODO: describe it",
		"src/layer2_x/_template/Dockerfile": "FROM {{BASE_IMAGE}}\nCMD sh /repro.sh",
		"src/layer2_x/_template/repro.sh":   "# TODO(replace this stub): write it\n" + showsFix,
	}.Dir(t)
	for _, line := range []string{"genindex new abacus-1 --layer 2", "genindex lint"} {
		first, _, _ := strings.Cut(testkit.Run(t, root, 0, shell(t, line)).Stderr, "\n")
		testkit.Contains(t, first, "abacus-1/repro.sh:1:3: ", "stub")
	}
	for _, args := range [][]string{{"run"}, {"publish", "--tag=a"}} {
		out := testkit.Run(t, root, 2, exec.Command("verdict", args...))
		testkit.Contains(t, out.Stdout, "no-verdict", "abacus-1/repro.sh:1: ")
	}
}

func TestEveryPageHasTheFocus(t *testing.T) { inEveryBrowser(t, testEveryPageHasTheFocus) }

func testEveryPageHasTheFocus(t *testing.T, _, flag string) {
	root := recipeTree(t)
	for n := 1; n <= 4; n++ {
		page := afterScript(t, n, "reproduced",
			`await pause(1500); const input = document.body.appendChild(document.createElement("input"));
			input.onfocus = () => { globalThis.focused = document.hasFocus() }; input.focus(); await pause(100)`,
			`= "reproduced"`, `= globalThis.focused ? "reproduced" : "unreproduced"`)
		writeRecipe(t, root, 1, fmt.Sprint("abacus-", n), "", testkit.Files{"index.html": page})
	}
	testkit.Run(t, root, 0, browsing(t, "run", flag, "--jobs=2", "--confirm=1"))
}
