package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// runOne runs a reproduction, and sends what it has come to where the flags say.
func (f *flags) runOne(cmd *cobra.Command, t runner.Target) error {
	writeResult, err := openOutput(cmd, f.out)
	if err != nil {
		return err
	}
	writePicture, err := openOutput(cmd, f.screenshot)
	if err != nil {
		return err
	}
	if f.screenshot != "" {
		t.Page.WantsScreenshot = func(contract.Verdict) bool { return true }
	}
	r := runner.New(f.config)
	series := r.Run(cmd.Context(), t)
	r.Close()

	if series.Screenshot != nil {
		if err := writePicture(series.Screenshot); err != nil {
			series.Warnings = append(series.Warnings, "no screenshot: "+err.Error())
		}
	}
	data, err := resultOf(series.Run)
	if err == nil && data != nil {
		err = writeResult(data)
	}
	if err != nil {
		return err
	}
	return conclude(cmd, series, cmp.Or(f.expect, t.Expected), "")
}

// resultOf returns the report of a page or the snapshot of a container, or nil if the run has neither.
func resultOf(run outcome.Run) ([]byte, error) {
	if v, ok := run.Outcome.(outcome.Verdict); ok && run.Page == nil {
		return v.File()
	}
	return run.PageReport()
}

// conclude prints what the runs of a reproduction have come to, and returns the error that gives the exit code.
func conclude(cmd *cobra.Command, series outcome.Series, want contract.Verdict, where string) error {
	for _, warning := range series.Cautions() {
		cli.Say(cmd, "warning: %s", warning)
	}
	switch series.Outcome.(type) {
	case outcome.NoVerdict:
		return finding.Prefixed("no verdict: ", series.Failure())
	case outcome.Breach:
		cli.SayFailure(cmd, finding.Prefixed("no verdict: ", series.Failure()))
		return cli.ErrFailed
	case outcome.Verdict, outcome.UnconfirmedFix:
		cli.Say(cmd, "%s", render.Conclusion(series, want, where))
	}
	if series.Page != nil {
		cmd.PrintErr(finding.Indent(series.PageSays()))
	} else if series.Claim() == contract.Unreproduced {
		cmd.PrintErr(finding.Indent(series.Errors()))
	}
	if !series.Claim().Meets(want) {
		return cli.ErrFailed
	}
	return nil
}

// openOutput returns a writer of the file at path, or of standard output for "". It is
// made before a run, so that a bad path does not waste one.
func openOutput(cmd *cobra.Command, path string) (func([]byte) error, error) {
	if path == "" {
		return func(data []byte) error {
			_, err := cmd.OutOrStdout().Write(finding.EscapeJSON(data))
			return err
		}, nil
	}
	path, err := disk.Resolve(path)
	return func(data []byte) error { return disk.WriteAndSweep(disk.File{Path: path, Data: data}) }, err
}
