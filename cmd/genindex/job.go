package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/report"
	"github.com/vivarium-tools/genindex/internal/settings"
	"github.com/vivarium-tools/genindex/internal/tree"
)

// A job is one run of a command: its tree, its settings and its streams.
type job struct {
	cmd      *cobra.Command
	quiet    bool
	workDir  string
	root     string // of the tree, or workDir where there is none
	disk     fs.FS  // the tree, or nil
	settings settings.Settings
	printer  report.Printer
}

func newJob(cmd *cobra.Command, f *flags) (*job, error) {
	workDir, err := tree.WorkDir()
	if err != nil {
		return nil, err
	}
	fromFlags, err := f.settings(cmd, workDir)
	if err != nil {
		return nil, err
	}
	root, err := findRoot(workDir, f.root)
	if err != nil {
		return nil, err
	}
	j := &job{cmd: cmd, quiet: f.quiet, workDir: workDir, root: cmp.Or(root, workDir), settings: fromFlags}
	j.printer = report.Printer{Format: f.format, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Root: j.root, WorkDir: workDir}
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		workspace = tree.Abs(workDir, workspace)
		resolved, _ := filepath.EvalSymlinks(workspace) // as the root is, if it exists
		j.printer.Workspace = cmp.Or(resolved, workspace)
	}
	if root == "" {
		return j, nil
	}

	j.disk = tree.Disk(root)
	var log finding.Log
	j.settings = fromFlags.Over(settings.Read(j.disk, &log))
	if log.Failed() {
		// Wrong settings are exit 2, whose cause is text in every format.
		for _, f := range finding.Sort(log.Findings) {
			cmd.PrintErrln(j.printer.Line(f))
		}
		return nil, cmp.Or(log.Err, errors.New("cannot use "+layout.Settings))
	}
	return j, nil
}

// findRoot returns the link-free root of the tree, or "" if none is given or found.
func findRoot(workDir, given string) (string, error) {
	if given == "" {
		return tree.FindRoot(workDir), nil
	}
	root, err := filepath.EvalSymlinks(tree.Abs(workDir, given))
	if err != nil {
		return "", fmt.Errorf("--root: %w", err)
	}
	if !tree.IsRoot(root) {
		return "", fmt.Errorf("--root %s is not a Vivarium tree: it has no src/layer*_* directory", given)
	}
	return root, nil
}

// report prints the findings.
func (j *job) report(findings []finding.Finding) error {
	if j.quiet {
		findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Severity == finding.Note })
	}
	return j.printer.Print(finding.Sort(findings))
}

// succeed ends a job with its findings and a summary.
func (j *job) succeed(findings []finding.Finding, format string, args ...any) error {
	if err := j.report(findings); err != nil {
		return err
	}
	j.say(format, args...)
	return nil
}

// fail ends a job whose findings fail it. The outcome follows their count.
func (j *job) fail(findings []finding.Finding, outcome string) error {
	if err := j.report(findings); err != nil {
		return err
	}
	count := map[finding.Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	var parts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if count[severity] > 0 {
			parts = append(parts, finding.Count(count[severity], string(severity)))
		}
	}
	if count[finding.Error] == 0 {
		parts[0] += " in a strict run"
	}
	j.say("%s; %s", strings.Join(parts, ", "), outcome)
	return cli.ErrFailed
}

func (j *job) say(format string, args ...any) {
	if !j.quiet {
		cli.Say(j.cmd, format, args...)
	}
}
