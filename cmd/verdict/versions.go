package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

func newVersionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions SLUG --pin TEXT (--from SOURCE | --list VERSIONS)",
		Short: "Find the releases that brought and fixed a recipe's bug",
		Long: `Run a recipe on other releases of what it pins, and print an answer in Markdown.
The tree is not changed. [versions.SLUG] in genindex.toml may give the pin and the source.
Exit codes: 0 the newest release has the bug; 1 it is fixed there; 2 no answer.`,
		Example: "  verdict versions lark-1585 --pin 'lark=={}' --from pypi:lark",
		Args:    cli.OneArg("the slug of a recipe"),
	}
	var f suiteFlags
	var q suite.Question
	f.declareRecipes(cmd, "versions.json, versions.html and the log of each trial")
	f.declareBrowser(cmd)
	set := cmd.Flags()
	set.StringVar(&q.Pin, "pin", "", "the `TEXT` that names the version in the recipe, with {} in its place")
	set.StringVar(&q.From, "from", "", "the `SOURCE` of the releases: "+settings.SourceForm)
	set.StringSliceVar(&q.List, "list", nil, "the `VERSIONS` themselves, oldest first")
	set.BoolVar(&q.All, "all", false, "try every release, which shows a bug that came back")
	cmd.MarkFlagsMutuallyExclusive("from", "list")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		_, s, err := f.choose(args)
		if err != nil {
			return err
		}
		status, run := cli.NewStatus(cmd, true), runner.New(f.Config)
		q.Say = status.Say
		history, err := s.History(cmd.Context(), run, q)
		run.Close()
		status.Close()
		if err != nil {
			return err
		}
		words := slices.Concat([]string{cmd.CommandPath(), history.Slug},
			cli.Given(cmd, "pin", "from", "list", "all", "browser", "confirm"))
		return printAnswer(cmd, render.Answer{History: history, Command: strings.Join(words, " ")}, f.opts.Out)
	}
	return cmd
}

func printAnswer(cmd *cobra.Command, answer render.Answer, out string) (err error) {
	if out != "" {
		err = answer.Write(out)
	}
	cli.StepSummary(cmd, answer.Markdown())
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), answer.Markdown())
	err = cmp.Or(err, printErr, answer.Err)
	if err == nil && answer.Trial(answer.Latest).Status == suite.Unexpected {
		return cli.ErrFailed
	}
	return err
}
