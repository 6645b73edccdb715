package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// flags are those that several commands share.
type flags struct {
	config                 runner.Config
	place                  settings.Flags
	expect                 contract.Verdict // "" unless given
	index, out, screenshot string
}

// declareRun declares the flags of every command that runs something.
func (f *flags) declareRun(cmd *cobra.Command) {
	f.config.Progress = func(line string) { cli.Say(cmd, "%s", line) }
	f.config.Warn = func(warning string) { cli.Say(cmd, "warning: %s", warning) }
	cmd.Flags().DurationVar(&f.config.Timeout, "timeout", 5*time.Minute,
		"the time for each build, and for each run with its pull")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case f.config.Timeout <= 0:
			return errors.New("--timeout must be more than zero")
		case cmd.Flags().Changed("confirm") && f.config.Confirm < 1:
			return errors.New("--confirm must be 1 or more")
		case f.config.Retries < 0:
			return errors.New("--retries must be 0 or more")
		}
		return nil
	}
}

func (f *flags) declareExpect(cmd *cobra.Command, byDefault string) {
	cli.Choice(cmd, &f.expect, "expect",
		"the verdict that exits 0 (default: "+byDefault+")", contract.Reproduced, contract.Unreproduced, contract.Any)
}

func (f *flags) declareIndex(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.index, "index", "",
		"where slugs are looked up, a `FILE|URL` (default: the tree's index, else the public one)")
}

func (f *flags) declareConfirm(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.config.Confirm, "confirm", 5,
		"believe a fix that was not expected only after `N` runs in a row without the bug")
}

func (f *flags) declareEngine(cmd *cobra.Command) {
	cli.Choice(cmd, &f.config.Engine, "engine",
		"the container engine (default: the first that answers)", engine.Names...)
	cli.Choice(cmd, &f.config.Pull, "pull",
		"when the engine pulls (default: the engine's own)", "always", "missing", "never")
	cmd.Flags().StringArrayVar(&f.config.EngineArgs, "engine-arg", nil,
		"pass `ARG` to the engine's create command; repeatable")
	f.config.Fixed = engine.ExitCodes{1}
	cmd.Flags().Var(&exitCodes{codes: &f.config.Fixed}, "unreproduced-exit",
		"the exit `CODES` that mean a fix, such as 1,3; any other but 0 is then no verdict")
}

func (f *flags) declareBrowser(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.config.Browser, "browser", "",
		"the `BROWSER`: firefox, webkit, or the path of Chrome, Chromium or Edge "+
			"(default: the one of these three that is installed)")
	cmd.Flags().StringArrayVar(&f.config.AllowFailed, "allow-failed", nil,
		"let pass a failed request or a page's error that fits `PATTERN`, where * is any text; repeatable")
}

// declareResult declares where the result of one reproduction goes.
func (f *flags) declareResult(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "write the result to `FILE` (default: standard output)")
	cmd.Flags().StringVar(&f.screenshot, "screenshot", "", "write a PNG of the page to `FILE`")
}

func (f *flags) finder() target.Finder {
	return target.Finder{Place: f.place, Index: f.index, Config: f.config}
}

func declareRoot(cmd *cobra.Command, place *settings.Flags) {
	cmd.Flags().StringVar(&place.Root, "root", "",
		"the tree's `DIR` (default: the nearest one upward that has src/layer*_*)")
}
