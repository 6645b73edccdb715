package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SLUG|DIR...]",
		Short: "Run a tree's recipes from source, and say which are not as expected",
		Long: `Run the named recipes of the tree, or all of them: pages in a browser, Dockerfiles
with a container engine. Layer 3's snapshots are only checked, unless --replay is given.

Exit codes: 1 if a recipe is unexpected, drifted or broken; else 2 if one has no
verdict, or none was chosen; else 0.`,
	}
	f := flags{Config: runner.Config{Fixed: runner.ExitCodes{1}}}
	var place settings.Flags
	var opts suite.Options
	f.declareRun(cmd)
	f.declareEngine(cmd)
	f.declareBrowser(cmd)
	set := cmd.Flags()
	set.StringVar(&place.Root, "root", "", "the tree's `DIR` (default: the nearest one upward that has src/layer*_*)")
	set.IntSliceVar(&opts.Layers, "layer", nil, "run only layer `N`; repeatable")
	set.Var(shard{&opts.Shard}, "shard", "run only part `I/N` of the recipes")
	set.IntVar(&opts.Jobs, "jobs", runtime.GOMAXPROCS(0), "run `N` recipes at once")
	set.IntVar(&opts.Retries, "retries", 0, "try up to `N` more times after no verdict")
	set.BoolVar(&opts.Replay, "replay", false, "build and run layer 3 too; needs --engine-arg")
	set.BoolVar(&opts.Drift, "drift", false, "also compare each layer 2 verdict with its published snapshot")
	set.StringVar(&place.PagesURL, "pages-url", "", "the site's base `URL`, for --drift (default: the tree's own)")
	set.BoolVar(&opts.WriteSnapshots, "write-snapshots", false, "write verdict.json into each recipe that a container ran")
	set.StringVar(&opts.Out, "out", "", "write report.json, junit.xml and report.html to `DIR`, with the evidence of what failed")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		w, err := settings.Open(place, os.Getenv)
		if err != nil {
			return err
		}
		opts.Names, opts.Runner = args, f.Config
		s, err := suite.Choose(w, opts)
		if err != nil {
			return err
		}
		return runSuite(cmd, s, opts.Out)
	}
	return cmd
}

func runSuite(cmd *cobra.Command, s *suite.Suite, out string) error {
	status := cli.NewStatus(cmd, true)
	results := s.Run(cmd.Context(), func(p suite.Progress) {
		if p.Finished != nil {
			status.Say(render.Finished(p))
		}
		status.Set(render.Running(p))
	})
	status.Close()

	// The files come first: whoever reads the table may have gone.
	var err error
	if out != "" {
		err = render.WriteReports(out, results)
	}
	cli.StepSummary(cmd, render.MarkdownTable(results))
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), render.TextTable(results))
	conclusion := s.Conclude(results)
	switch {
	case err != nil || printErr != nil:
		return cmp.Or(err, printErr)
	case errors.Is(conclusion, suite.ErrContradicted):
		return cli.ErrFailed
	default:
		return conclusion
	}
}
