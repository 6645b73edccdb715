package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/internal/disk"
)

// StepSummary appends Markdown to the summary of a GitHub job, if this is one.
// The command's result does not depend on it, so a failure is only a warning.
func StepSummary(cmd *cobra.Command, markdown string) {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return
	}
	const limit = 1000 << 10 // GitHub drops a summary of more than 1 MiB
	if len(markdown) > limit {
		markdown = markdown[:strings.LastIndexByte(markdown[:limit], '\n')+1] + "\nThe rest is left out.\n"
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = f.WriteString(markdown)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		Say(cmd, "warning: no step summary: %v", err)
	}
}

// OnGitHub reports whether this is a job of GitHub Actions.
func OnGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// NewPrinter returns a printer of findings whose paths start at root. Both directories are absolute.
func NewPrinter(cmd *cobra.Command, format Format, root, workDir string) Printer {
	p := Printer{Format: format, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Root: root, WorkDir: workDir}
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		workspace = disk.Abs(workDir, workspace)
		resolved, _ := filepath.EvalSymlinks(workspace) // as the root is, if it exists
		p.Workspace = cmp.Or(resolved, workspace)
	}
	return p
}
