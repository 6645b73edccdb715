package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare --slug SLUG (--branch-source DIR | --fix-candidate | --branch-image REF) --out DIR",
		Short: "Show whether a branch fixes a bug, and record the proof",
		Long: `Run a branch, and set its verdict beside the original's. --out gets both
snapshots. A Markdown table goes to standard output, and is appended to
$GITHUB_STEP_SUMMARY if that is set.`,
		Args: cli.NoArgs,
	}
	var f flags
	var q compare.Request
	f.declareRun(cmd)
	f.declareExpect(cmd, "unreproduced")
	f.declareIndex(cmd)
	f.declareConfirm(cmd)
	f.declareEngine(cmd)
	f.declareBrowser(cmd)
	declareRoot(cmd, &f.place)
	set := cmd.Flags()
	set.Var(once{&q.Slug}, "slug", "the recipe `SLUG`")
	set.StringVar(&q.BranchSource, "branch-source", "", "build or serve `DIR` in place of the recipe's directory")
	set.BoolVar(&q.FixCandidate, "fix-candidate", false,
		"take the branch's verdict from result.fix_candidate of a layer 1 page")
	set.StringVar(&q.BranchImage, "branch-image", "", "the layer 2 image `REF` built from the branch")
	set.StringVar(&q.Dir, "out", "", "the `DIR` for "+compare.BranchFile+" and "+compare.OriginalFile)
	set.StringVar(&q.OriginalImage, "original-image", "", "run the image `REF` for the original verdict")
	set.StringVar(&q.Original, "original", "",
		"take the original snapshot from `FILE|URL` "+
			"(default: run the tree's recipe; for --branch-image, the entry's verdict_url)")
	set.BoolVar(&q.Record, "record", false, "write a pair that proves a fix into the recipe's roundtrip.json")
	cmd.RunE = func(*cobra.Command, []string) error {
		q.Finder = f.finder()
		q.Expected = cmp.Or(f.expect, contract.Unreproduced)
		r := runner.New(f.config)
		result, err := q.Run(cmd.Context(), r)
		r.Close()
		if side, ok := errors.AsType[*compare.SideError](err); ok {
			cli.Say(cmd, "%v", side)
			return conclude(cmd, side.Series, q.Expected, "")
		} else if err != nil {
			return err
		}
		return printComparison(cmd, result)
	}
	return cmd
}

func printComparison(cmd *cobra.Command, result compare.Result) error {
	table := result.Markdown()
	if _, err := fmt.Fprint(cmd.OutOrStdout(), table); err != nil {
		return err
	}
	cli.StepSummary(cmd, table)
	err := conclude(cmd, result.Branch, result.Expected, " on the branch")
	if why := result.ProvesNothing(); why != nil {
		cli.Say(cmd, "this proves no fix: %v", why)
		err = cli.ErrFailed
	}
	if result.NotRecorded != nil {
		cli.Say(cmd, "nothing was recorded: %v", result.NotRecorded)
		err = cli.ErrFailed
	}
	if result.Recorded != "" {
		generate := strings.Join(append([]string{"genindex"}, cli.Given(cmd, "root")...), " ")
		cli.Say(cmd, `recorded in %s; the index needs generating, so run "%s"`, result.Recorded, generate)
	}
	return err
}
