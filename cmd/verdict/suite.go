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
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// suiteFlags are those of the commands that run a tree's recipes from source.
type suiteFlags struct {
	flags
	opts suite.Options
}

// declareRecipes declares the flags that say how a recipe of a tree is run.
func (f *suiteFlags) declareRecipes(cmd *cobra.Command, out string) {
	f.declareRun(cmd)
	f.declareConfirm(cmd)
	f.declareEngine(cmd)
	declareRoot(cmd, &f.place)
	set := cmd.Flags()
	set.IntVar(&f.opts.Jobs, "jobs", runtime.GOMAXPROCS(0), "run `N` at once")
	set.IntVar(&f.Retries, "retries", 0, "try up to `N` more times after no verdict")
	set.StringVar(&f.opts.Out, "out", "", "write to `DIR` "+out)
}

func declareSuite(cmd *cobra.Command) *suiteFlags {
	f := new(suiteFlags)
	f.declareRecipes(cmd, "report.json, junit.xml and report.html, with the evidence of what failed")
	set := cmd.Flags()
	set.IntSliceVar(&f.opts.Layers, "layer", nil, "run only layer `N`; repeatable")
	set.Var(shard{&f.opts.Shard}, "shard", "run only part `I/N` of the recipes")
	set.StringVar(&f.opts.ChangedSince, "changed-since", "",
		"build only the recipes that differ from the merge base with `REF`")
	cmd.RunE = f.run
	return f
}

func declareRoot(cmd *cobra.Command, place *settings.Flags) {
	cmd.Flags().StringVar(&place.Root, "root", "",
		"the tree's `DIR` (default: the nearest one upward that has src/layer*_*)")
}

// choose reads the tree, and picks the recipes that the arguments name.
func (f *suiteFlags) choose(args []string) (*settings.Workspace, *suite.Suite, error) {
	w, err := settings.Open(f.place, os.Getenv)
	if err != nil {
		return nil, nil, err
	}
	f.Progress = nil // each run gets one line
	f.opts.Names, f.opts.Config = args, f.Config
	s, err := suite.Choose(w, f.opts)
	return w, s, err
}

func (f *suiteFlags) run(cmd *cobra.Command, args []string) error {
	w, s, err := f.choose(args)
	if err != nil {
		return err
	}
	if s.Unchanged > 0 {
		cli.Say(cmd, "%s not run: no change since %s", finding.Count(s.Unchanged, "recipe"), f.opts.ChangedSince)
	}
	status, run := cli.NewStatus(cmd, true), runner.New(f.Config)
	outcome := s.Run(cmd.Context(), run, func(p suite.Progress) {
		if p.Finished != nil {
			status.Say(render.Finished(p))
		}
		status.Set(render.Running(p))
	})
	run.Close()
	status.Close()

	// The files come first: whoever reads the table may have gone.
	if f.opts.Out != "" {
		err = render.WriteReports(f.opts.Out, outcome)
	}
	cli.StepSummary(cmd, render.Markdown(outcome))
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), render.Terminal(outcome))
	if f.opts.Publish != nil {
		format := cli.Text
		if cli.OnGitHub() {
			format = cli.GitHub
		}
		printErr = cmp.Or(printErr, cli.NewPrinter(cmd, format, w.Root, w.WorkDir).Print(s.Surprises(outcome.Results)))
	}
	err = cmp.Or(err, printErr, outcome.Err)
	if errors.Is(err, suite.ErrContradicted) {
		return cli.ErrFailed
	}
	return err
}
