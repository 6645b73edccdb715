//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
)

// actions stands in for the runner of GitHub Actions. Its workspace is a Vivarium tree.
type actions struct {
	workspace, temp, bin string
	env                  []string
}

func newActions(t *testing.T, index string) actions {
	t.Helper()
	r := actions{workspace: t.TempDir(), temp: t.TempDir(), bin: t.TempDir()}
	testkit.Write(t, filepath.Join(r.workspace, "src/layer2_docker/README.md"), "")
	testkit.Write(t, filepath.Join(r.workspace, "docs/site/public/api/recipes.json"), index)
	// The steps must ask for a pull, and a test must not make one.
	testkit.Wrap(t, r.bin, "verdict", `[[ $* == *"--pull always"* ]] && exec "$real" "$@" --pull never`)
	r.env = []string{
		testkit.PathWith(r.bin),
		"RUNNER_TEMP=" + r.temp,
		"GITHUB_RUN_ID=7",
		"GITHUB_OUTPUT=" + filepath.Join(r.temp, "output"),
	}
	return r
}

func (r actions) run(t *testing.T, wantCode int, workflow, id string, inputs testkit.Inputs) testkit.Output {
	t.Helper()
	out := testkit.Run(t, r.workspace, wantCode, testkit.Step(t, ".github/workflows/"+workflow, id, inputs, r.env...))
	if _, err := os.Stat(filepath.Join(r.workspace, "ran")); err == nil {
		t.Error("the shell has run an input")
	}
	return out
}

const (
	consumer    = "vivarium-verdict.yml"
	shellSyntax = "$(>ran);`>ran`'\"*"
)

func TestConsumerWorkflow(t *testing.T) {
	t.Parallel()
	r := newActions(t, indexOf("http://127.0.0.1:1"))
	inputs := testkit.Inputs{
		"slug":             "box-2",
		"image":            image(t, `echo "$A $B"; `+showsBug),
		"expected_verdict": "unreproduced",
		"timeout_minutes":  "1.5",
		"engine_args":      "--env=A=" + shellSyntax + "\n  --env B=b",
	}
	r.run(t, 1, consumer, "verdict", inputs)
	r.run(t, 0, consumer, "result", inputs)
	snapshot := decode[contract.Snapshot](t, testkit.Read(t, r.temp, "vivarium/verdict.json"))
	testkit.Equal(t, shellSyntax+" b\n", snapshot.Stdout)
	testkit.Equal(t, "name=verdict-box-2-7\n", testkit.Read(t, r.temp, "output"))

	inputs["image"] = image(t, "exit 2")
	testkit.Contains(t, r.run(t, 2, consumer, "verdict", inputs).Stderr, "exit code 2 is neither")

	inputs["slug"] = shellSyntax
	testkit.Contains(t, r.run(t, 2, consumer, "verdict", inputs).Stderr, fmt.Sprintf("no recipe %q", shellSyntax))
}

func TestConsumerWorkflowNeedsToKnowItsOwnRepository(t *testing.T) {
	t.Parallel()
	step := func(env ...string) *exec.Cmd {
		return testkit.Step(t, ".github/workflows/"+consumer, "origin", nil, env...)
	}
	testkit.Run(t, "", 0, step("REPOSITORY=o/r", "COMMIT=1"))
	testkit.Contains(t, testkit.Run(t, "", 2, step("REPOSITORY=", "COMMIT=")).Stdout, "no job.workflow_repository")
}

func TestConsumerWorkflowOnAPage(t *testing.T) {
	t.Parallel()
	r := newActions(t, "")
	confineBrowser(t, r.bin)
	described := manifest(t, 1, fmt.Sprintf("page_url = %q", servePage(t, conforming(t))))
	inputs := testkit.Inputs{"manifest": described, "timeout_minutes": "1"}
	r.run(t, 0, consumer, "verdict", inputs)
	r.run(t, 0, consumer, "result", inputs)
	testkit.Equal(t, []string{"page-report.json"}, testkit.Names(t, filepath.Join(r.temp, "vivarium")))
	testkit.Equal(t, "name=verdict-abacus-1-7\n", testkit.Read(t, r.temp, "output"))
}

func TestBranchFixWorkflow(t *testing.T) {
	t.Parallel()
	const workflow = "branch-fix-verdict.yml"
	r := newActions(t, indexOf(snapshotSite(t)))
	inputs := testkit.Inputs{"slug": "box-2", "branch_image": image(t, showsFix), "expected_verdict": "unreproduced"}
	r.run(t, 0, workflow, "verdict", inputs)
	written := testkit.Names(t, filepath.Join(r.temp, "vivarium"))
	testkit.Equal(t, []string{compare.BranchFile, compare.OriginalFile}, written)

	inputs["unreproduced_exit"] = "3, 4"
	testkit.Contains(t, r.run(t, 2, workflow, "verdict", inputs).Stderr, "exit code 1 is neither")

	inputs["original_image"] = shellSyntax
	out := r.run(t, 2, workflow, "verdict", inputs)
	testkit.Contains(t, out.Stderr, fmt.Sprintf("%q is not an image reference", shellSyntax))
}
