package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// work is what a command does.
type work func(*settings.Workspace) (finding.Result, error)

// run opens the workspace that the flags name, does the work there, and prints its result.
func (f *flags) run(cmd *cobra.Command, do work) error {
	if cmd.Flags().Changed("strict") {
		f.Strict = &f.strict
	}
	w, err := settings.Open(f.Flags, os.Getenv)
	if err != nil {
		return err
	}
	result, err := do(w)
	if err != nil && len(result.Findings) == 0 {
		return err
	}
	if f.escapeOutput {
		result.Output = []byte(finding.EscapeLines(string(result.Output)))
	}
	if len(result.Output) > 0 {
		if _, err := cmd.OutOrStdout().Write(result.Output); err != nil {
			return err
		}
	}
	if f.quiet {
		result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool {
			return f.Severity == finding.Note
		})
	}
	if err := cli.NewPrinter(cmd, f.format, w.Root, w.WorkDir).Print(result.Findings); err != nil {
		return err
	}
	if err != nil {
		return err
	}
	if !f.quiet {
		cli.Say(cmd, "%s", result.Summary)
	}
	if result.Failed {
		return cli.ErrFailed
	}
	return nil
}
