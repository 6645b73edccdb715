package pipeline

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/genindex/output"
)

// Check fails unless the index files are current. Its findings name fix as the
// command to run. With patch, its output is a diff for "git apply".
func Check(w *settings.Workspace, fix string, patch bool) (Result, error) {
	c, pair, err := startOutputs(w)
	if err != nil {
		return Result{}, err
	}
	if fails(c) {
		return failure(c.AllFindings(), "the index cannot be built"), nil
	}
	stale, err := pair.Stale()
	if err != nil {
		return Result{}, err
	}
	if len(stale) == 0 {
		return current(c), nil
	}

	forkCure := explainFork(*w, stale)
	for _, change := range stale {
		message := cmp.Or(forkCure, change.Describe()+"; to fix it, run: "+fix)
		at := finding.At(disk.RelSlash(w.Root, change.Path))
		c.Add(at.Errorf(finding.Stale, "%s %s", filepath.Base(change.Path), message))
	}

	result := failure(c.AllFindings(), "the index is stale")
	if patch {
		result.Output = output.Diff(w.Root, stale)
		if result.Output == nil {
			result.Summary += fmt.Sprintf(", and its diff of more than %d lines is left out", output.MaxDiffLines)
		}
	}
	return result, nil
}

// explainFork returns what to say if the files are stale only because the
// environment names another repository than they do, as in a fork's CI.
// It only improves a message, so any failure just means "no".
func explainFork(w settings.Workspace, stale []output.File) string {
	envRepo, _ := w.GitHubRepo()
	w.Repo = output.CommittedRepo(stale)
	if envRepo == "" || envRepo == w.Repo {
		return ""
	}
	c, pair, err := startOutputs(&w)
	if err != nil || fails(c) {
		return ""
	}
	if stale, err := pair.Stale(); err != nil || len(stale) > 0 {
		return ""
	}
	return fmt.Sprintf("differs only in its URLs: it names %[1]s, but the environment (GITHUB_REPOSITORY, GITHUB_REPOSITORY_OWNER) names %[2]s; "+
		"pass --repo %[1]s, or set repo = %[1]q in %[3]s", w.Repo, envRepo, layout.Settings)
}
