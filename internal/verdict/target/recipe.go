package target

import (
	"io/fs"
	"path"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/recipe"
)

// This file makes the targets that run a tree's recipes from source.

// Check returns what keeps a recipe from being run: an error in it, or its template's stub.
func Check(p *site.Plan, r *recipe.Recipe) error {
	if fault := p.Fault(r); fault != nil || !r.HasPage() {
		return fault
	}
	return CheckWritten(p.FS, r.Dir)
}

// CheckWritten returns an error if the recipe in a directory of fsys still has its template's stub.
func CheckWritten(fsys fs.FS, name string) error {
	dir, err := tree.OpenDir(fsys, name)
	if dir == nil {
		return err
	}
	if stubs := catalogue.Stubs(dir); stubs != nil {
		return stubs[0]
	}
	return nil
}

// WhySkipped says why a recipe that has no fault is not run all the same, or returns "".
func WhySkipped(p *site.Plan, r *recipe.Recipe, config runner.Config) string {
	switch {
	case r.Pending:
		return "it is pending"
	case r.Preview != nil:
		return "a preview has no verdict"
	case p.IgnoredBy(r) != "":
		return "it is private, since " + p.IgnoredBy(r)
	case r.Layer == 1 && r.HasGuests() && config.Browser == "webkit":
		return "its guests need SharedArrayBuffer, which WebKit does not give the page"
	case r.Layer > 1 && r.HasGuests() && !r.Files.Has(layout.Dockerfile):
		return "it runs on its guests, and has no Dockerfile"
	}
	return ""
}

// Require returns an error unless a file of a recipe is published.
func Require(p *site.Plan, r *recipe.Recipe, name string) error {
	if p.Has(r, name) {
		return nil
	}
	return p.Explain(r.PageDir() + name).Failure
}

// OfRecipe returns the target that gives a recipe's verdict: its page in layer 1, and else its image.
func OfRecipe(p *site.Plan, r *recipe.Recipe) (runner.Target, error) {
	if r.Layer == 1 {
		return PageOf(p, r), Require(p, r, layout.Page)
	}
	return ImageOf(p, r)
}

// PageOf returns the target that opens a recipe's page, in any layer.
func PageOf(p *site.Plan, r *recipe.Recipe) runner.Target {
	return runner.Target{
		Expected: contract.Expected(r.ExpectedVerdict),
		Page: &runner.Page{
			Site:        &serve.Site{Plan: p},
			Dir:         r.PageDir(),
			Identity:    page.Identity{Project: r.Project, Issue: r.Issue, Runtime: r.ExpectedRuntime},
			AllowFailed: p.AllowFailed[r.Slug],
		},
	}
}

// ImageOf returns the target that builds a recipe's Dockerfile, and runs that.
func ImageOf(p *site.Plan, r *recipe.Recipe) (runner.Target, error) {
	if !r.Files.Has(layout.Dockerfile) {
		cause := r.Files.Join(layout.Dockerfile) + " is missing"
		return runner.Target{}, finding.Failure{Cause: cause, Cure: catalogue.DockerfileCure(r)}
	}
	from, err := p.BuildDir(r)
	if err != nil {
		return runner.Target{}, err
	}
	from, err = asCleanCheckout(from)
	return runner.Target{
		Expected: contract.Expected(r.ExpectedVerdict),
		ImageTag: ImageName(ImagePrefix(p.Workspace, p.URLs), r.Slug) + ":" + Latest,
		Image:    &runner.Image{Build: &engine.Build{Context: from, Name: LocalName(r.Slug)}, IsReplay: r.Layer == 3},
	}, err
}

// asCleanCheckout refuses a script with CRLF. One that still parses could pass for a fix.
func asCleanCheckout(dir builddir.Dir) (builddir.Dir, error) {
	dir, scripts, err := dir.AsCleanCheckout()
	if len(scripts) > 0 {
		script := path.Join(path.Dir(filepath.ToSlash(dir.Shown)), scripts[0])
		return dir, finding.Failure{Cause: script + " has CRLF line ends", Cure: builddir.CRLFFault.Cure}
	}
	return dir, err
}

// SnapshotPath returns where a recipe's verdict.json is written.
func SnapshotPath(p *site.Plan, r *recipe.Recipe) string {
	return filepath.Join(p.Root, r.Files.Real, layout.Snapshot)
}
