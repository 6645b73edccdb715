// Package cli holds what the two commands share: exit codes, the version and
// the handling of flags and errors.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// ErrFailed is returned by a command that did its job, and has reported a bad
// result. It gives exit code 1; any other error gives 2.
var ErrFailed = errors.New("failed")

// version is set by the linker in a release.
var version string

// Execute runs the command line and returns the exit code.
func Execute(root *cobra.Command) int {
	root.Version = version
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = cmp.Or(version, info.Main.Version)
	}
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	root.PersistentPreRunE = refuseEmptyFlags

	err := root.Execute()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrFailed):
		return 1
	default:
		if refusal, ok := errors.AsType[*finding.Refusal](err); ok {
			for _, f := range refusal.Findings {
				root.PrintErrln(Line(f))
			}
		}
		SayFailure(root, err)
		return 2
	}
}

// SayFailure prints an error on standard error. A failure's cure and evidence go below its cause.
func SayFailure(cmd *cobra.Command, err error) {
	if f, ok := err.(finding.Failure); ok { //nolint:errorlint // an error that wraps one says more than that does
		Say(cmd, "%s", f.Cause)
		cmd.PrintErr(finding.Indent(append([]string{f.Advice()}, f.Evidence...)))
	} else {
		Say(cmd, "%v", err)
	}
}

// Say prints one line on standard error, with control characters escaped.
func Say(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(cmd.Root().Name() + ": " + finding.Escape(fmt.Sprintf(format, args...)))
}
