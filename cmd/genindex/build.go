package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/output"
	"github.com/vivarium-tools/genindex/internal/settings"
	"github.com/vivarium-tools/genindex/internal/tree"
)

// A build is the pipeline that "genindex" and "genindex check" share. They
// differ only in what they do with its result.
type build struct {
	*job
	envRepo string // the repository, if it came from the environment
	outputs output.Pair
}

func newBuild(cmd *cobra.Command, f *flags) (*build, error) {
	j, err := newJob(cmd, f)
	if err != nil {
		return nil, err
	}
	if j.disk == nil {
		return nil, fmt.Errorf("no Vivarium tree: neither %s nor a directory above it has src/layer*_*; run inside one, or pass --root", j.workDir)
	}
	b := &build{job: j}
	if j.settings.Repo == "" {
		b.envRepo, err = settings.EnvRepo(os.Getenv)
	}
	return b, err
}

func (b *build) outDir() string { return b.settings.OutDir(b.root) }

// run builds the index for its place on disk, and hands a good one to ending.
// The failure says what a bad one means.
func (b *build) run(ending func(*index.Result, output.Pair) error, failure string) (err error) {
	if b.outputs, err = output.Locate(b.root, b.outDir()); err != nil {
		return err
	}
	result, pair, err := b.generate(b.envRepo)
	if err != nil {
		return err
	}
	if !result.OK() {
		return b.fail(result.Findings, failure)
	}
	return ending(result, pair)
}

// generate builds the index, for repo unless a setting names another, and
// returns it with the outputs as they should be.
func (b *build) generate(repo string) (*index.Result, output.Pair, error) {
	s, pair := b.settings, b.outputs
	result, err := index.Generate(b.disk, index.Options{
		Repo:      cmp.Or(s.Repo, repo),
		PagesURL:  s.PagesURL,
		SourceURL: s.SourceURL,
		Overrides: s.Overrides,
		Exclude:   s.Exclude,
		Strict:    s.IsStrict(),
	})
	if err == nil {
		pair[0].Want, pair[1].Want = result.Recipes, result.Projects
	}
	return result, pair, err
}

func counts(r *index.Result) string {
	return finding.Count(r.RecipeCount, "recipe") + ", " + finding.Count(r.ProjectCount, "project")
}

// succeedCurrent ends a build that found nothing to change.
func (b *build) succeedCurrent(r *index.Result) error {
	return b.succeed(r.Findings, "%s; the index in %s is current", counts(r), tree.Rel(b.workDir, b.outDir()))
}
