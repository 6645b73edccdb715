package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/verdict/versions"
)

func newVersionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versions SLUG [--pin TEXT] [--from SOURCE | --list VERSIONS]",
		Short: "Find the releases that brought and fixed a recipe's bug",
		Long: `Run a recipe on other releases of what it pins, and print an answer in Markdown.
Only --record changes the tree. [versions.SLUG] in genindex.toml may give the pin and the source.
Exit codes: 0 the newest release has the bug; 1 it is fixed there; 2 no answer.`,
		Example: "  verdict versions lark-1585 --pin 'lark=={}' --from pypi:lark",
		Args:    cli.OneArg("the slug of a recipe"),
	}
	var f flags
	var q versions.Question
	f.declareTree(cmd, &q.Collector, "versions.json, versions.html and the log of each trial")
	f.declareBrowser(cmd)
	set := cmd.Flags()
	set.StringVar(&q.Source.Pin, "pin", "", "the `TEXT` that names the version in the recipe, with {} in its place")
	set.StringVar(&q.Source.From, "from", "", "the `SOURCE` of the releases: "+settings.SourceForm)
	set.StringSliceVar(&q.Source.List, "list", nil, "the `VERSIONS` themselves, oldest first")
	set.StringVar(&q.Source.Since, "since", "", "leave out the releases below `VERSION`")
	set.StringVar(&q.Source.Until, "until", "", "leave out the releases above `VERSION`")
	set.BoolVar(&q.All, "all", false, "try every release, and presume nothing")
	set.BoolVar(&q.Record, "record", false, "write the answer into the recipe, as affected.json")
	cmd.MarkFlagsMutuallyExclusive("from", "list")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		s, err := f.openTree(cmd)
		if err != nil {
			return err
		}
		q.Name = args[0]
		q.Say = s.status.Say
		answer, err := q.Run(cmd.Context(), s.workspace, s.runner)
		s.close()
		if err != nil {
			return err
		}
		given := cli.Given(cmd, "pin", "from", "list", "since", "until", "all", "browser", "confirm")
		answer.Command = strings.Join(append([]string{cmd.CommandPath(), answer.Slug}, given...), " ")
		return printAnswer(cmd, answer, q.Collector.Dir)
	}
	return cmd
}

func printAnswer(cmd *cobra.Command, answer versions.Answer, dir string) error {
	var writeErr error
	if dir != "" {
		writeErr = answer.Write(dir)
	}
	cli.StepSummary(cmd, answer.Markdown())
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), answer.Markdown())
	if err := errors.Join(answer.NotRecorded, writeErr, printErr); err != nil {
		return err
	}
	if answer.IsFixed() {
		return cli.ErrFailed
	}
	return answer.Err
}
