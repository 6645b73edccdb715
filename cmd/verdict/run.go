package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/run"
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
	var f flags
	var opts run.Options
	f.declareTree(cmd, &opts.Collector, reportFiles)
	f.declareBrowser(cmd)
	declareChoice(cmd, &opts.Choice, &opts.ChangedSince)
	set := cmd.Flags()
	set.BoolVar(&opts.AllPages, "all-pages", false,
		"also open the pages of layers 2 and 3, and the translations; fail a page that gets a 404")
	set.StringArrayVar(&opts.Pages, "page", nil, "also open the page in `DIR`, which is no recipe; repeatable")
	set.BoolVar(&opts.Build, "build", false, "also build layer 3's Dockerfile, without replaying it")
	set.BoolVar(&opts.Replay, "replay", false, "build and run layer 3 too; needs --engine-arg")
	set.BoolVar(&opts.Latest, "latest", false,
		"run each recipe that has a pin in genindex.toml on its newest release")
	set.BoolVar(&opts.Drift, "drift", false, "also compare each layer 2 verdict with its published snapshot")
	set.StringVar(&f.place.PagesURL, "pages-url", "",
		"the site's base `URL`, for its path and for --drift (default: the tree's own)")
	set.BoolVar(&opts.WriteSnapshots, "write-snapshots", false,
		"write verdict.json into each recipe that a container ran")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		opts.Choice.Names = args
		// An argument for the engine may hold a secret, so no report repeats one.
		opts.Flags = cli.Given(cmd, "root", "browser", "allow-failed", "engine", "pull", "unreproduced-exit", "timeout")
		return runRecipes(cmd, &f, opts)
	}
	return cmd
}

func runRecipes(cmd *cobra.Command, f *flags, opts run.Options) error {
	s, err := f.openTree(cmd)
	if err != nil {
		return err
	}
	opts.Collector.Tell = s.show
	result, err := run.Run(cmd.Context(), s.workspace, s.runner, opts)
	s.close()
	if err != nil {
		return err
	}
	if result.Unchanged > 0 {
		cli.Say(cmd, "%s not run: no change since %s", finding.Count(result.Unchanged, "recipe"), opts.ChangedSince)
	}
	if err := printReport(cmd, result, opts.Collector.Dir); err != nil {
		return err
	}
	if errors.Is(result.Err, run.ErrContradicted) {
		return cli.ErrFailed
	}
	return result.Err
}
