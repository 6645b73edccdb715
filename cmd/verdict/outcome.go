package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// runOne runs a reproduction, and sends its outcome where the flags say.
func (f *flags) runOne(cmd *cobra.Command, t runner.Target) error {
	out, outErr := openOutput(cmd, f.out)
	picture, pictureErr := openOutput(cmd, f.screenshot)
	if err := cmp.Or(outErr, pictureErr); err != nil {
		return err
	}
	t.Screenshot = func(contract.Verdict) bool { return f.screenshot != "" }
	run := runner.New(f.Config)
	o := run.Run(cmd.Context(), t)
	run.Close()

	if o.Screenshot != nil {
		if err := picture(o.Screenshot); err != nil {
			o.Warnings = append(o.Warnings, "no screenshot: "+err.Error())
		}
	}
	if o.Err == nil {
		if err := out(o.Document); err != nil {
			return err
		}
	}
	return conclude(cmd, o, cmp.Or(f.expect, t.Expected), "")
}

// conclude prints an outcome, and returns the error that gives its exit code.
func conclude(cmd *cobra.Command, o runner.Outcome, want contract.Verdict, where string) error {
	for _, warning := range o.Warnings {
		cli.Say(cmd, "warning: %s", warning)
	}
	if f := o.Failure(); f.Cause != "" {
		f.Cause = "no verdict: " + f.Cause
		if !o.Breach() {
			return f
		}
		cli.SayFailure(cmd, f)
		return cli.ErrFailed
	}
	cli.Say(cmd, "%s", render.Conclusion(o, want, where))
	cmd.PrintErr(finding.Indent(o.PageSays()))
	if !o.Verdict.Meets(want) {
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
