// On Windows, filepath.EvalSymlinks fails below a junction unless that counts as a link.
//go:debug winsymlink=0

// Verdict runs a Vivarium reproduction and says whether the bug still reproduces.
//
// Usage:
//
//	verdict run [SLUG|DIR...] [flags]
//	verdict versions SLUG [--pin TEXT] [--from SOURCE | --list VERSIONS] [flags]
//	verdict serve [flags]
//	verdict publish [SLUG|DIR...] --tag TAG [flags]
//	verdict capture (--image REF | --slug SLUG [--image REF] | --manifest FILE [--build]) [flags]
//	verdict compare --slug SLUG (--branch-source DIR | --fix-candidate | --branch-image REF) --out DIR [flags]
//	verdict page URL [flags]
//
// It exits with 0 if the verdict is the expected one, 1 if it is not or a page
// breaks the contract, and 2 if there is no verdict. A failure to run is never
// a verdict.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
)

func main() {
	root := &cobra.Command{
		Use:   "verdict",
		Short: "Run a Vivarium reproduction and say whether the bug still reproduces",
		Long: `Run a Vivarium reproduction and say whether the bug still reproduces.

Exit codes: 0 the verdict is the expected one; 1 it is not, or a page breaks the
contract; 2 no verdict. A failure to run is never a verdict.`,
		Args: cli.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(
				`name a command: run, versions, serve, publish, capture, compare or page; see "verdict --help"`)
		},
	}
	root.AddCommand(newRunCommand(), newVersionsCommand(), newServeCommand(), newPublishCommand(), newCaptureCommand(),
		newCompareCommand(), newPageCommand())
	root.SetContext(untilInterrupt())
	os.Exit(cli.Execute(root))
}

// untilInterrupt returns a context that ends with the first signal. Later ones
// are ignored, so that they cannot cut the cleaning up short.
func untilInterrupt() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	// A write to a closed pipe then fails, where it would end the process on the spot.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel(errors.New("interrupted"))
	}()
	return ctx
}
