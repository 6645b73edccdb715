package compare

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/fspath"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
)

// findRecipe loads the tree if the request needs one, and refuses what would waste a run.
func (c *comparison) findRecipe() error {
	if c.BranchImage != "" && !c.Record {
		return nil
	}
	w, err := settings.Open(c.Place, os.Getenv)
	if err != nil {
		return err
	}
	c.catalogue, c.recipe, err = load(w, c.Slug)
	if err != nil {
		return err
	}
	layer := c.recipe.Layer.Number
	switch {
	case layer == 3:
		return fmt.Errorf("%s is a layer 3 recipe, whose recording no fix can change", c.Slug)
	case layer == 2 && c.FixCandidate:
		return fmt.Errorf("%s is a layer 2 recipe, and --fix-candidate takes only layer 1; use --branch-source", c.Slug)
	case layer == 1 && c.OriginalImage != "":
		return fmt.Errorf("%s is a layer 1 recipe, which runs in a browser; leave out --original-image", c.Slug)
	case c.Record:
		return c.checkRecordable()
	}
	return nil
}

// load returns a tree, and a recipe of it that can be run.
func load(w *settings.Workspace, slug string) (*catalogue.Catalogue, *catalogue.Recipe, error) {
	c, err := catalogue.Load(w, catalogue.Options{Site: true})
	if err != nil {
		return nil, nil, err
	}
	chosen, err := c.Select([]string{slug})
	if err != nil {
		return nil, nil, err
	}
	r := chosen[0]
	if fault := r.Fault(); fault != nil {
		return nil, nil, fmt.Errorf("the recipe is invalid: %w", fault)
	} else if !r.HasPage() {
		return nil, nil, fmt.Errorf("%s is pending or a preview, so it has no verdict", slug)
	}
	return c, r, nil
}

// runSource compares the tree's recipe with another version of its directory.
func (c *comparison) runSource(ctx context.Context) (original, branch runner.Outcome, err error) {
	runOriginal, runBranch, err := c.prepareSources()
	switch {
	case err != nil:
	case c.Original != "":
		original, err = c.readOriginal(ctx, c.Original)
	case c.OriginalImage != "":
		original, err = c.takeOriginal(c.runner.Run(ctx, runner.Target{Image: c.OriginalImage}))
	default:
		original, err = c.takeOriginal(runOriginal(ctx))
	}
	if err != nil {
		return original, branch, err
	}
	branch = runBranch(ctx)
	return original, branch, checkSide(theBranch, branch)
}

// A side runs one version of the recipe.
type side func(context.Context) runner.Outcome

func (c *comparison) prepareSources() (original, branch side, err error) {
	dir, err := filepath.EvalSymlinks(fspath.Abs(c.catalogue.WorkDir, c.BranchSource))
	if err != nil {
		return nil, nil, fmt.Errorf("--branch-source: %w", err)
	}
	needed := map[int]string{1: layout.Page, 2: layout.Dockerfile}[c.recipe.Layer.Number]
	if _, err := os.Stat(filepath.Join(dir, needed)); err != nil {
		return nil, nil, fmt.Errorf("--branch-source %s has no %s; name another version of %s", c.BranchSource, needed, c.recipe.Dir)
	}
	if c.recipe.Layer.Number == 2 {
		name := runner.LocalImage(c.recipe.Slug)
		return c.container(filepath.Join(c.catalogue.Root, c.recipe.RealDir), name), c.container(dir, name+"/branch"), nil
	}
	w := *c.catalogue.Workspace
	w.FS = tree.Mount{Tree: w.FS, At: c.recipe.RealDir, Instead: tree.Disk(dir)}
	branched, _, err := load(&w, c.recipe.Slug)
	if err != nil {
		return nil, nil, fmt.Errorf("with %s in place of %s, %w", c.BranchSource, c.recipe.Dir, err)
	}
	return c.page(c.catalogue, "original"), c.page(branched, "branch"), nil
}

func (c *comparison) container(dir, name string) side {
	return func(ctx context.Context) runner.Outcome {
		return c.runner.Run(ctx, runner.Target{Dockerfile: filepath.Join(dir, layout.Dockerfile), Image: name, ImageTag: name + ":latest"})
	}
}

// page returns the side that opens the recipe's page on the site of a catalogue. Its snapshot has the label.
func (c *comparison) page(in *catalogue.Catalogue, label string) side {
	return func(ctx context.Context) runner.Outcome {
		visit, err := serve.Site{Catalogue: in}.StartVisit()
		if err != nil {
			return runner.Outcome{Err: err}
		}
		defer visit.Close()
		t := visit.Target(c.recipe.Page.Dir(), c.recipe)
		t.AwaitFixCandidate = c.FixCandidate
		o := c.runner.Run(ctx, t)
		o.Warnings = append(o.Warnings, visit.Warnings()...)
		if o.Verdict == "" {
			return o
		}
		return c.withSnapshot(o, label, cmp.Or(o.Report.Detail, o.Report.Message))
	}
}

// withSnapshot gives a page's outcome a snapshot, with the exit code that a container would have had.
func (c *comparison) withSnapshot(o runner.Outcome, label, said string) runner.Outcome {
	snapshot := contract.NewSnapshot(o.Verdict, 0, "layer1:"+c.recipe.Slug+":"+label)
	if o.Verdict == contract.Unreproduced {
		snapshot.ExitCode = 1
	}
	snapshot.Stdout = said
	if err := o.SetSnapshot(snapshot); err != nil {
		return runner.Outcome{Err: err}
	}
	return o
}

// runFixCandidate takes both verdicts from one visit to the recipe's page.
func (c *comparison) runFixCandidate(ctx context.Context) (original, branch runner.Outcome, err error) {
	original = c.page(c.catalogue, "original")(ctx)
	if original.Err != nil && original.Report != nil && original.Report.Conforms {
		return original, branch, &SideError{theBranch, original} // the page had given its own verdict
	}
	if _, err := c.takeOriginal(original); err != nil {
		return original, branch, err
	}
	branch = c.withSnapshot(runner.Outcome{Verdict: original.FixCandidate, Blind: original.Blind}, "fix-candidate", "")
	if branch.Unconfirmed() {
		branch.Warnings = []string{runner.UnconfirmedWarning}
	}
	return original, branch, checkSide(theBranch, branch)
}
