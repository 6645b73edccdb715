package testkit

import (
	"errors"
	"os/exec"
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
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	Must(t, cmd.Start())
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
