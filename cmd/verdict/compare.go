package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

func newCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare --slug SLUG --branch-image REF --out DIR [--original-image REF | --original FILE|URL]",
		Short: "Show whether a branch fixes a layer 2 bug",
		Long: `Run the image of a branch, and set its verdict beside the original's. DIR gets
both snapshots. A Markdown table goes to standard output, and is appended to
$GITHUB_STEP_SUMMARY if that is set.`,
		Args: cli.NoArgs,
	}
	var f flags
	var q compare.Request
	f.declareRun(cmd)
	f.declareExpect(cmd, "unreproduced")
	f.declareIndex(cmd)
	f.declareEngine(cmd)
	set := cmd.Flags()
	set.Var(once{&q.Slug}, "slug", "the layer 2 recipe `SLUG`")
	set.StringVar(&q.BranchImage, "branch-image", "", "the image `REF` built from the branch")
	set.StringVar(&q.Dir, "out", "", "the `DIR` for "+compare.BranchFile+" and "+compare.OriginalFile)
	set.StringVar(&q.OriginalImage, "original-image", "", "run the image `REF` for the original verdict")
	set.StringVar(&q.Original, "original", "", "take the original snapshot from `FILE|URL` (default: the entry's verdict_url)")
	cmd.RunE = func(*cobra.Command, []string) error {
		q.Index = f.slugs()
		switch {
		case q.Slug == "" || q.BranchImage == "" || q.Dir == "":
			return errors.New("compare needs --slug, --branch-image and --out")
		case q.Original != "" && q.OriginalImage != "":
			return errors.New("give --original or --original-image, not both")
		}
		run := runner.New(f.Config)
		defer run.Close()
		result, err := q.Run(cmd.Context(), run)
		if err != nil {
			return err
		}
		want := cmp.Or(f.expect, contract.Unreproduced)
		table := render.Comparison(q.Slug, result, want)
		if _, err := fmt.Fprint(cmd.OutOrStdout(), table); err != nil {
			return err
		}
		cli.StepSummary(cmd, table)
		return conclude(cmd, result.Branch, want, " on the branch")
	}
	return cmd
}
