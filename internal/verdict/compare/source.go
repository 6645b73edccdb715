package compare

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// findRecipe loads the tree if the request needs one, and refuses what would waste a run.
func (c *comparison) findRecipe() error {
	if c.BranchImage != "" && !c.Record {
		return nil
	}
	w, err := c.Finder.Open()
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
	if err := target.Check(c, r); err != nil {
		return nil, nil, err
	}
	if !r.HasPage() {
		return nil, nil, fmt.Errorf("%s is pending or a preview, so it has no verdict", slug)
	}
	if rule := c.IgnoredBy(r); rule != "" {
		return nil, nil, fmt.Errorf("%s is private, since %s; add it to Git", slug, rule)
	}
	return c, r, nil
}

// A side is one version of the recipe.
type side struct {
	target      runner.Target
	snapshotURL string // of what is published
}

// sides returns the recipe as it is, and as the branch has it.
func (c *comparison) sides(ctx context.Context) (original, branch side, err error) {
	if c.BranchImage != "" {
		return c.publishedSides(ctx)
	}
	if original, err = sideOf(c.plan, c.recipe, "original"); err != nil {
		return original, branch, err
	}
	if c.FixCandidate {
		branch, err = sideOf(c.plan, c.recipe, "fix-candidate")
		branch.target.Page.AwaitFixCandidate = true
	} else {
		branch, err = c.branchSource()
	}
	return original, branch, err
}

// publishedSides returns the recipe that an index has, and the branch's image.
func (c *comparison) publishedSides(ctx context.Context) (original, branch side, err error) {
	if err := engine.CheckImage(c.BranchImage); err != nil {
		return original, branch, err
	}
	published, err := c.Finder.Published(ctx, c.Slug)
	if err != nil {
		return original, branch, err
	}
	if published.Layer != 2 {
		return original, branch,
			fmt.Errorf("%s is a layer %d recipe, and --branch-image takes only layer 2", c.Slug, published.Layer)
	}
	branch.target.Image = &runner.Image{Ref: c.BranchImage}
	return side{published.Target, published.SnapshotURL}, branch, nil
}

// sideOf returns a recipe of a tree. The label ends the image_tag in the snapshot of a page.
func sideOf(p *site.Plan, r *recipe.Recipe, label string) (side, error) {
	t, err := target.OfRecipe(p, r)
	t.ImageTag = target.LocalName(r.Slug) + ":" + target.Latest
	if r.Layer == 1 {
		t.ImageTag = target.PagePrefix + r.Slug + ":" + label
	}
	return side{target: t}, err
}

// branchSource returns the side that has the branch's directory in the place of the recipe's.
func (c *comparison) branchSource() (side, error) {
	dir, err := filepath.EvalSymlinks(disk.Abs(c.plan.WorkDir, c.BranchSource))
	if err != nil {
		return side{}, fmt.Errorf("--branch-source: %w", err)
	}
	if name := c.lackingIn(dir); name != "" {
		return side{}, fmt.Errorf("--branch-source %s has no %s; name another version of %s",
			c.BranchSource, name, c.recipe.Dir)
	}
	plan, r, err := c.loadWith(dir)
	if err != nil {
		return side{}, finding.Prefixed("with "+c.BranchSource+" in place of "+c.recipe.Dir+", ", err)
	}
	if err := c.checkDiffers(plan, r); err != nil {
		return side{}, err
	}
	branch, err := sideOf(plan, r, "branch")
	if err != nil || r.Layer == 1 {
		return branch, err
	}
	build := branch.target.Image.Build
	build.Context.Shown = filepath.Join(c.BranchSource, layout.Dockerfile)
	build.Name += "/branch"
	build.NoCache = c.Record // a RUN may fetch a branch that has moved
	branch.target.ImageTag = build.Name + ":" + target.Latest
	return branch, nil
}

// loadWith returns the tree and the recipe as they are with another directory in the recipe's place.
// That of a container needs nothing but what is built.
func (c *comparison) loadWith(dir string) (*site.Plan, *recipe.Recipe, error) {
	w := *c.plan.Workspace
	w.FS = tree.Mount{Tree: w.FS, At: c.recipe.Files.Real, Instead: tree.Disk(dir)}
	if c.recipe.Layer == 1 {
		return load(&w, c.recipe.Slug)
	}
	if err := target.CheckWritten(w.FS, c.recipe.Dir); err != nil {
		return nil, nil, err
	}
	plan, err := site.Load(&w, func(string) bool { return false })
	return plan, c.recipe, err
}

// checkDiffers refuses to record a branch that is the same as the original in all that can change a verdict.
func (c *comparison) checkDiffers(branch *site.Plan, r *recipe.Recipe) error {
	if !c.Record {
		return nil
	}
	ofOriginal, err := sumOfSource(c.plan, c.recipe)
	if err != nil {
		return err
	}
	ofBranch, err := sumOfSource(branch, r)
	if err == nil && ofBranch == ofOriginal {
		err = fmt.Errorf(
			"--branch-source %s has the same source as %s, so it proves no fix; make it use the fixed code",
			c.BranchSource, c.recipe.Dir)
	}
	return err
}

func sumOfSource(plan *site.Plan, r *recipe.Recipe) (string, error) {
	dir, err := plan.BuildDir(r)
	if err != nil {
		return "", err
	}
	if dir, _, err = dir.AsCleanCheckout(); err != nil {
		return "", err
	}
	return dir.Sum(layout.IsRecord)
}

// lackingIn names what a directory lacks to be another version of the recipe, or returns "".
func (c *comparison) lackingIn(dir string) string {
	switch {
	case c.recipe.Layer != 1 && !disk.Exists(dir, layout.Dockerfile):
		return layout.Dockerfile
	case c.recipe.Layer == 1 && !disk.Exists(dir, layout.Page):
		return layout.Page
	case c.recipe.Layer == 1 && !disk.Exists(dir, layout.Readme) && !disk.Exists(dir, layout.Metadata):
		return layout.Readme + " or " + layout.Metadata
	}
	return ""
}
