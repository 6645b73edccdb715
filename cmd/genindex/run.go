package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/fspath"
	"github.com/vivarium-tools/genindex/internal/genindex/pipeline"
	"github.com/vivarium-tools/genindex/internal/report"
)

// run opens the workspace that the flags name, does the work there, and prints its result.
func (f *flags) run(cmd *cobra.Command, work func(*settings.Workspace) (pipeline.Result, error)) error {
	if cmd.Flags().Changed("strict") {
		f.Strict = &f.strict
	}
	w, err := settings.Open(f.Flags, os.Getenv)
	if err != nil {
		return err
	}
	result, err := work(w)
	if err != nil && len(result.Findings) == 0 {
		return err
	}
	if len(result.Output) > 0 {
		if _, err := cmd.OutOrStdout().Write(result.Output); err != nil {
			return err
		}
	}
	if f.quiet {
		result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Note })
	}
	if err := f.printer(cmd, w).Print(result.Findings); err != nil {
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

func (f *flags) printer(cmd *cobra.Command, w *settings.Workspace) report.Printer {
	p := report.Printer{Format: f.format, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Root: w.Root, WorkDir: w.WorkDir}
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		workspace = fspath.Abs(w.WorkDir, workspace)
		resolved, _ := filepath.EvalSymlinks(workspace) // as the root is, if it exists
		p.Workspace = cmp.Or(resolved, workspace)
	}
	return p
}
