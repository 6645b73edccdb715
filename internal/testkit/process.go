package testkit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Output is what a program has printed.
type Output struct{ Stdout, Stderr string }

// Run runs cmd in dir, and ends the test unless it exits with wantCode.
func Run(t testing.TB, dir string, wantCode int, cmd *exec.Cmd) Output {
	t.Helper()
	return Start(t, dir, cmd)(wantCode)
}

// Start is [Run] in two steps: it returns the function that waits.
func Start(t testing.TB, dir string, cmd *exec.Cmd) (wait func(wantCode int) Output) {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Dir = dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	Must(t, cmd.Start())
	t.Cleanup(func() {
		// A test that has failed may not have come to wait.
		if cmd.ProcessState == nil && cmd.Process.Signal(os.Interrupt) == nil {
			_ = cmd.Wait()
		}
	})
	return func(wantCode int) Output {
		t.Helper()
		if err := cmd.Wait(); ExitCode(err) != wantCode {
			t.Fatalf("%s: %v, want exit code %d\n%.2000s%.4000s", cmd, err, wantCode, stdout.String(), stderr.String())
		}
		return Output{stdout.String(), stderr.String()}
	}
}

// ExitCode returns the code that a process ended with, or -1.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// Wrap puts a script in the directory bin, to stand in for a program. In it, $real is the program itself.
func Wrap(t testing.TB, bin, program, script string) {
	t.Helper()
	Script(t, filepath.Join(bin, program), fmt.Sprintf("real=%q\n%s", Need(t, program), script))
}

// Script writes a bash script that can be run.
func Script(t testing.TB, path, script string) {
	t.Helper()
	NeedUnix(t, "no script can stand in for a program")
	// A process that is forked while this one writes would keep the script busy.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	write.Stdin = strings.NewReader("#!" + Need(t, "bash") + "\n" + script + "\n")
	Run(t, "", 0, write)
}

// PathWith returns the variable PATH with the directory bin first.
func PathWith(bin string) string { return "PATH=" + bin + ":" + os.Getenv("PATH") }
