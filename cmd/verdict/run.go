package main

import (
	"github.com/spf13/cobra"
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
	f := declareSuite(cmd)
	f.declareBrowser(cmd)
	set := cmd.Flags()
	set.BoolVar(&f.opts.AllPages, "all-pages", false,
		"also open the pages of layers 2 and 3, and the translations; fail a page that gets a 404")
	set.StringArrayVar(&f.opts.Pages, "page", nil, "also open the page in `DIR`, which is no recipe; repeatable")
	set.BoolVar(&f.opts.Build, "build", false, "also build layer 3's Dockerfile, without replaying it")
	set.BoolVar(&f.opts.Replay, "replay", false, "build and run layer 3 too; needs --engine-arg")
	set.BoolVar(&f.opts.Latest, "latest", false,
		"run each recipe that has a pin in genindex.toml on its newest release")
	set.BoolVar(&f.opts.Drift, "drift", false, "also compare each layer 2 verdict with its published snapshot")
	set.StringVar(&f.place.PagesURL, "pages-url", "",
		"the site's base `URL`, for its path and for --drift (default: the tree's own)")
	set.BoolVar(&f.opts.WriteSnapshots, "write-snapshots", false,
		"write verdict.json into each recipe that a container ran")
	return cmd
}
