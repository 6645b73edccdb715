//go:build unix

package browser

import (
	"regexp"
	"testing"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// started returns a process that runs a script, with its directory in parent.
func started(t *testing.T, parent, script string) *Process {
	t.Helper()
	p, err := NewProcess(testkit.Need(t, "sh"), parent)
	testkit.Must(t, err)
	t.Cleanup(p.Stop)
	p.UseOwnHome()
	p.Cmd.Args = append(p.Cmd.Args, "-c", script)
	testkit.Must(t, p.Start())
	return p
}

var listening = regexp.MustCompile(`listening on (\S+)\n`)

func TestOutputOfABrowserThatDoesNotStartIsTheEvidence(t *testing.T) {
	p := started(t, t.TempDir(), "echo 'libnss3.so: no such file; or directory' >&2; exit 127")
	_, err := p.WaitToPrint(t.Context(), listening)
	testkit.Equal(t, finding.Failure{
		Cause:    "the browser " + p.Cmd.Path + " did not start: it has ended",
		Evidence: []string{"libnss3.so: no such file; or directory"},
	}, finding.FailureOf(p.StartError(err)))
}

func TestStoppedProcessLeavesNoFile(t *testing.T) {
	parent := t.TempDir()
	p := started(t, parent, `touch "$HOME/a" "$TMPDIR/b" && echo listening on 1; sleep 60`)
	port, err := p.WaitToPrint(t.Context(), listening)
	testkit.Must(t, err)
	testkit.Equal(t, "1", port)
	p.Stop()
	testkit.Equal(t, nil, testkit.Names(t, parent))
}
