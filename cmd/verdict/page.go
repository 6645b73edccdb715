package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

func newPageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "page URL",
		Short: "Read the verdict of a reproduction page in a browser",
		Long: `Open a page in headless Chromium, Firefox or WebKit, wait until it has settled, and
write a report of its verdict and of any clause of Contract v1 that it breaks.`,
	}
	var f flags
	f.declareRun(cmd)
	f.declareExpect(cmd, "reproduced")
	f.declareBrowser(cmd)
	f.declareResult(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !address.IsWeb(args[0]) && !strings.HasPrefix(args[0], "file://") {
			return errors.New("page takes one URL that starts with https://, http:// or file://")
		}
		return f.runOne(cmd, runner.Target{Page: &runner.Page{URL: args[0]}, Expected: contract.Reproduced})
	}
	return cmd
}
