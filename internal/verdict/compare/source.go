package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// findRecipe loads the tree if the request needs one, and refuses what would waste a run.
func (c *comparison) findRecipe() error {
	if c.BranchImage != "" && !c.Record {
		return nil
	}
	w, err := c.Open()
	if err != nil {
		return err
	}
	c.plan, c.recipe, err = load(w, c.Slug)
	if err != nil {
		return err
	}
	layer := c.recipe.Layer
	switch {
	case layer == 3:
		return fmt.Errorf("%s is a layer 3 recipe, whose recording no fix can change", c.Slug)
	case layer == 2 && c.FixCandidate:
		return fmt.Errorf("%s is a layer 2 recipe, and --fix-candidate takes only layer 1; use --branch-source", c.Slug)
	case c.FixCandidate && c.recipe.HasGuests() && c.recipe.Files.Metadata.Root.Find("guests", "1") == nil:
		return fmt.Errorf(`%s has only its baseline; add a guest with the role "fix"`, c.Slug)
	case layer == 1 && c.OriginalImage != "":
		return fmt.Errorf("%s is a layer 1 recipe, which runs in a browser; leave out --original-image", c.Slug)
	case c.Record:
		return c.checkRecordable()
	}
	return nil
}

// load returns a tree, and a recipe of it that can be run.
func load(w *settings.Workspace, slug string) (*site.Plan, *recipe.Recipe, error) {
	c, err := site.Load(w, nil)
	if err != nil {
		return nil, nil, err
	}
	chosen, err := c.Select([]string{slug})
	if err != nil {
		return nil, nil, err
	}
	r := chosen[0]
	if fault := c.Fault(r); fault != nil {
		return nil, nil, fault
	} else if !r.HasPage() {
		return nil, nil, fmt.Errorf("%s is pending or a preview, so it has no verdict", slug)
	}
	return c, r, target.CheckWritten(c.FS, r.Dir)
}

// A side is one version of the recipe.
type side struct {
	runner.Target
	site        *site.Plan // that serves its page; nil for a container
	label       string     // ends the image_tag in the snapshot of a page
	snapshotURL string     // of what is published
}

// sides returns the recipe as it is, and as the branch has it.
func (c *comparison) sides(ctx context.Context) (original, branch side, err error) {
	if c.BranchImage != "" {
		published, err := c.Published(ctx, c.Slug)
		if err == nil && published.Layer != 2 {
			err = fmt.Errorf("%s is a layer %d recipe, and --branch-image takes only layer 2", c.Slug, published.Layer)
		}
		original = side{Target: published.Target, snapshotURL: published.SnapshotURL}
		branch.Image = c.BranchImage
		return original, branch, cmp.Or(engine.CheckImage(c.BranchImage), err)
	}
	original, err = sideOf(c.plan, c.recipe, "original")
	if err != nil {
		return original, branch, err
	} else if c.FixCandidate {
		branch = original
		branch.AwaitFixCandidate, branch.label = true, "fix-candidate"
		return original, branch, nil
	}
	branch, err = c.branchSource()
	return original, branch, err
}

func sideOf(p *site.Plan, r *recipe.Recipe, label string) (s side, err error) {
	if r.Layer == 1 {
		return side{Target: target.OfRecipe(p, r), site: p, label: label}, nil
	}
	s.Target, err = target.ImageOf(p, r)
	s.ImageTag = s.Image + ":" + target.Latest
	return s, err
}

// branchSource returns the side that has the branch's directory in the place of the recipe's.
func (c *comparison) branchSource() (s side, err error) {
	dir, err := filepath.EvalSymlinks(disk.Abs(c.plan.WorkDir, c.BranchSource))
	if err != nil {
		return s, fmt.Errorf("--branch-source: %w", err)
	}
	needed := layout.Dockerfile
	if c.recipe.Layer == 1 {
		needed = layout.Page
	}
	const lacks = "--branch-source %s has no %s; name another version of %s"
	if !disk.Exists(dir, needed) {
		return s, fmt.Errorf(lacks, c.BranchSource, needed, c.recipe.Dir)
	} else if c.recipe.Layer == 1 && !disk.Exists(dir, layout.Readme) && !disk.Exists(dir, layout.Metadata) {
		return s, fmt.Errorf(lacks, c.BranchSource, "README.md or "+layout.Metadata, c.recipe.Dir)
	}
	w := *c.plan.Workspace
	w.FS = tree.Mount{Tree: w.FS, At: c.recipe.Files.Real, Instead: tree.Disk(dir)}
	if c.Record && maps.Equal(sourceOf(c.plan.Workspace, c.recipe), sourceOf(&w, c.recipe)) {
		return s, fmt.Errorf(
			"--branch-source %s has the same source as %s, so it proves no fix; make it use the fixed code",
			c.BranchSource, c.recipe.Dir)
	}
	if c.recipe.Layer == 1 {
		plan, r, err := load(&w, c.recipe.Slug)
		if err != nil {
			return s, fmt.Errorf("with %s in place of %s, %w", c.BranchSource, c.recipe.Dir, err)
		}
		return sideOf(plan, r, "branch")
	}
	s.Target = target.OfRecipe(c.plan, c.recipe)
	s.Dockerfile, s.Image = filepath.Join(dir, needed), s.Image+"/branch"
	s.ImageTag, s.NoCache = s.Image+":"+target.Latest, c.Record // a RUN may fetch a branch that has moved
	_, s.Omit, err = site.ImageFiles(&w, c.recipe)
	return s, cmp.Or(target.CheckWritten(w.FS, c.recipe.Dir), err)
}

// run runs a side. The outcome of a page gets a snapshot, with the exit code that a container would have had.
func (c *comparison) run(ctx context.Context, s side) runner.Outcome {
	if s.site == nil {
		return c.runner.Run(ctx, s.Target)
	}
	o := serve.Site{Plan: s.site}.Visit(c.recipe.PageDir(), s.Target, func(t runner.Target) runner.Outcome {
		return c.runner.Run(ctx, t)
	}).Outcome
	if o.Verdict == "" {
		return o
	}
	snapshot := contract.NewSnapshot(o.Verdict, 0, target.PagePrefix+c.recipe.Slug+":"+s.label)
	if o.Verdict == contract.Unreproduced {
		snapshot.ExitCode = 1
	}
	if !s.AwaitFixCandidate { // what the page says is of its own run
		snapshot.Stdout = o.Said()
	}
	return o.WithSnapshot(snapshot)
}
