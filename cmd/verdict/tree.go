package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/choose"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// This file has what the commands share that run a tree's recipes from source.

// declareTree declares the flags that say how those recipes are run. Out says what goes into --out.
func (f *flags) declareTree(cmd *cobra.Command, c *report.Collector, out string) {
	f.declareRun(cmd)
	f.declareConfirm(cmd)
	f.declareEngine(cmd)
	declareRoot(cmd, &f.place)
	set := cmd.Flags()
	set.IntVar(&c.Jobs, "jobs", runtime.GOMAXPROCS(0), "run `N` at once")
	set.IntVar(&f.config.Retries, "retries", 0, "try up to `N` more times after no verdict")
	set.StringVar(&c.Dir, "out", "", "write to `DIR` "+out)
}

const reportFiles = "report.json, junit.xml and report.html, with the evidence of what failed"

func declareChoice(cmd *cobra.Command, choice *choose.Options, changedSince *string) {
	set := cmd.Flags()
	set.IntSliceVar(&choice.Layers, "layer", nil, "run only layer `N`; repeatable")
	set.Var(shard{&choice.Shard}, "shard", "run only part `I/N` of the recipes")
	set.StringVar(changedSince, "changed-since", "",
		"build only the recipes that differ from the merge base with `REF`")
}

// A session is a tree that is open, a runner for its recipes, and a line that shows their progress.
type session struct {
	workspace *settings.Workspace
	runner    *runner.Runner
	status    *cli.Status
}

// openTree returns a session, which must be closed before anything else is printed.
func (f *flags) openTree(cmd *cobra.Command) (*session, error) {
	w, err := settings.Open(f.place, os.Getenv)
	if err != nil {
		return nil, err
	}
	status := cli.NewStatus(cmd, true)
	config := f.config
	config.Progress = nil // each recipe gets one line, when it has finished
	config.Warn = func(warning string) { status.Say("warning: " + warning) }
	return &session{w, runner.New(config), status}, nil
}

func (s *session) show(p report.Progress) {
	if p.Finished != nil {
		s.status.Say(p.FinishedLine())
	}
	s.status.Set(p.StatusLine())
}

func (s *session) close() {
	s.runner.Close()
	s.status.Close()
}

// printReport sends a report everywhere that it goes. The files come first: whoever reads the table may have gone.
func printReport(cmd *cobra.Command, result report.Report, dir string) error {
	var writeErr error
	if dir != "" {
		writeErr = result.Write(dir)
	}
	cli.StepSummary(cmd, result.Markdown())
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), result.Terminal())
	return errors.Join(writeErr, printErr)
}
