package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/cli"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/output"
	"github.com/vivarium-tools/genindex/internal/report"
	"github.com/vivarium-tools/genindex/internal/tree"
)

func newCheckCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Fail unless the committed index is current",
		Long: `Pass exactly when genindex, with the same settings, would succeed and change
nothing. Otherwise say what differs, and print a diff for "git apply".
Nothing is written.`,
		Args: cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			b, err := newBuild(cmd, &f)
			if err != nil {
				return err
			}
			return b.run(b.check, "the index cannot be built")
		},
	}
	f.declareBuild(cmd)
	return cmd
}

func (b *build) check(result *index.Result, pair output.Pair) error {
	stale, err := pair.Stale()
	if err != nil {
		return err
	}
	if len(stale) == 0 {
		return b.succeedCurrent(result)
	}

	changes := make([]output.Change, len(stale))
	for i, f := range stale {
		if changes[i], err = output.Compare(f); err != nil {
			return err
		}
	}
	findings, forkCure := result.Findings, b.explainFork(changes)
	for _, c := range changes {
		message := fmt.Sprintf("%s; to fix it, run: %s", c.Summary, fixCommand(b.cmd))
		if forkCure != "" {
			message = forkCure
		}
		at := finding.At(filepath.ToSlash(tree.Rel(b.root, c.Path)))
		findings = append(findings, at.Errorf(finding.Stale, "%s %s", filepath.Base(c.Path), message))
	}

	outcome := "the index is stale"
	if b.printer.Format == report.Text {
		patch := output.Diff(b.root, changes)
		if patch == nil {
			outcome += fmt.Sprintf(", and its diff of more than %d lines is left out", output.MaxDiffLines)
		} else if _, err := b.cmd.OutOrStdout().Write(patch); err != nil {
			return err
		}
	}
	return b.fail(findings, outcome)
}

// explainFork returns what to say if the files are stale only because the
// environment names another repository than they do, as in a fork's CI.
func (b *build) explainFork(changes []output.Change) string {
	if b.envRepo == "" {
		return ""
	}
	repo := output.CommittedRepo(changes)
	if repo == b.envRepo {
		return ""
	}
	// This only improves a message, so a failure here just means "no".
	result, pair, err := b.generate(repo)
	if err != nil || !result.OK() {
		return ""
	}
	if stale, err := pair.Stale(); err != nil || len(stale) > 0 {
		return ""
	}
	return fmt.Sprintf("differs only in its URLs: it names %[1]s, but the environment (GITHUB_REPOSITORY, GITHUB_REPOSITORY_OWNER) names %[2]s; "+
		"pass --repo %[1]s, or set repo = %[1]q in %[3]s", repo, b.envRepo, layout.Settings)
}
