//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/testkit"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
)

// published is not formatted as verdict would, so that a copy shows as one.
const published = `{"contract":"v1","verdict":"reproduced","exit_code":0,"image_tag":"a|b ` + "`c`" + `\n<i>",` +
	`"image_digest":"","captured_at":"2026-01-31T12:00:00Z","stdout":"","stderr_tail":""}` + "\r\n"

// site serves an index and snapshots, and returns its URL.
func snapshotSite(t *testing.T) string {
	t.Helper()
	var flaky, down atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := r.URL.Path
		switch {
		case path == "/recipes.json":
			_, _ = io.WriteString(w, indexOf("http://"+r.Host))
		case path == "/html":
			_, _ = io.WriteString(w, "<html>")
		case path == "/flaky" && flaky.Add(1) == 1:
			panic(http.ErrAbortHandler)
		case path == "/flaky" && flaky.Load() == 2, path == "/down" && down.Add(1) <= 3:
			w.WriteHeader(http.StatusBadGateway)
		case path == "/absent.json":
			http.NotFound(w, r)
		default:
			_, _ = io.WriteString(w, published)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestCompare(t *testing.T) {
	t.Parallel()
	url, fixed := snapshotSite(t), image(t, "printf '::error::x\\n```\\n\\033[2J|\\n' >&2; "+showsFix)
	both := []string{compare.BranchFile, compare.OriginalFile}
	for name, c := range map[string]struct {
		args     []string
		code     int
		files    []string
		original string // the content of its file, if known
		mention  string
	}{
		"the entry's URL": {
			nil, 0, both, published,
			"| Verdict | reproduced | unreproduced |\n| Date | 2026-01-31T12:00:00Z | ",
		},
		"a file": {
			[]string{"--original", file(t, "o", published), "--expect=reproduced"}, 1, both, published,
			"was **not** met",
		},
		"two retries": {[]string{"--original", url + "/flaky"}, 0, both, published, "was met"},
		"an image":    {[]string{"--original-image", fixed}, 1, both, "", "proves nothing"},
		"404":         {[]string{"--slug=fixed-2"}, 0, both[:1], "", "warning: going on without the original"},
		"no third retry": {
			[]string{"--original", url + "/down"}, 0, both[:1], "",
			"| Verdict | not available | unreproduced |",
		},
		"invalid":       {[]string{"--original", url + "/html"}, 2, nil, "", "is not a valid snapshot"},
		"odd exit code": {[]string{"--branch-image", image(t, "exit 2")}, 2, nil, "", "exit code 2 is neither"},
		"never ran":     {[]string{"--branch-image", image(t, "node repro.js")}, 2, nil, "", "node: not found"},
		"missing file":  {[]string{"--original=absent"}, 2, nil, "", "cannot read absent"},
		"missing image": {[]string{"--original-image=localhost/genindex-test-absent:1"}, 2, nil, "", "no verdict"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Dir(file(t, compare.OriginalFile, "earlier"))
			testkit.Write(t, filepath.Join(dir, compare.BranchFile), "earlier")
			args := []string{"compare", "--index", url + "/recipes.json", "--branch-image", fixed, "--out", dir}
			args = append(append(args, "--confirm=1"), c.args...)
			if !strings.Contains(fmt.Sprint(c.args), "--slug") {
				args = append(args, "--slug=box-2")
			}
			out := verdict(t, c.code, args...)
			testkit.Contains(t, out.Stdout+out.Stderr, c.mention)
			testkit.Equal(t, c.files, testkit.Names(t, dir))
			for _, name := range c.files {
				testkit.Equal(t, "v1", decode[contract.Snapshot](t, testkit.Read(t, dir, name)).Contract)
			}
			if c.original != "" {
				testkit.Equal(t, c.original, testkit.Read(t, dir, compare.OriginalFile))
			}
		})
	}

	t.Run("the summary", func(t *testing.T) {
		// The original is the one that an earlier run has left in the directory.
		step, original := file(t, "summary.md", "before\n"), file(t, compare.OriginalFile, published)
		cmd := exec.Command("verdict", "compare", "--slug=box-2", "--index", url+"/recipes.json",
			"--branch-image", fixed, "--original", original, "--out=.")
		cmd.Env = append(os.Environ(), "GITHUB_STEP_SUMMARY="+step)
		out := testkit.Run(t, filepath.Dir(original), 0, cmd)
		testkit.Contains(t, out.Stdout,
			"| Exit code | 0 | 1 |\n"+
				"| Image | a\\|b \\`c\\`\\\\n\\<i> | "+fixed+" |\n"+
				"| Digest |  | sha256:",
			"> ````text\n> @@ -0,0 +1,4 @@\n> +::error::x\n> +```\n> +\\x1b[2J|\n> +verdict=unreproduced\n> ````\n",
			"The expectation was met", "the bug showed in 0 of 5 runs")
		testkit.Equal(t, "before\n"+out.Stdout, testkit.Read(t, step))
		testkit.Equal(t, published, testkit.Read(t, original))
	})
}
