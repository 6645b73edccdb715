package target

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/distribution/reference"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/verdict/page"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/recipe"
)

// localPrefix starts the name of what is built for a recipe.
const localPrefix = "localhost/verdict/"

// Expected returns the verdict that an expected_verdict asks for, which may be empty.
func Expected(written string) contract.Verdict {
	return cmp.Or(contract.Verdict(written), contract.Reproduced)
}

// about returns what every way of running a recipe has in common.
func about(w *settings.Workspace, slug string, layer int, id page.Identity, expected string) runner.Target {
	return runner.Target{
		Expected: Expected(expected), Identity: id, AllowFailed: w.AllowFailed[slug], IsReplay: layer == 3,
	}
}

// OfRecipe returns the target that runs a recipe from its source. For a page, the caller adds the URL.
func OfRecipe(p *site.Plan, r *recipe.Recipe) runner.Target {
	id := page.Identity{Project: r.Project, Issue: r.Issue, Runtime: r.ExpectedRuntime}
	t := about(p.Workspace, r.Slug, r.Layer, id, r.ExpectedVerdict)
	t.Image, t.ImageTag = localPrefix+r.Slug, ImageName(ImagePrefix(p.Workspace, p.URLs), r.Slug)+":"+Latest
	return t
}

// ImageOf is [OfRecipe] for the image that a recipe's Dockerfile builds.
func ImageOf(p *site.Plan, r *recipe.Recipe) (t runner.Target, err error) {
	t = OfRecipe(p, r)
	if !r.Files.Has(layout.Dockerfile) {
		return t, finding.Failure{
			Cause: r.Files.Join(layout.Dockerfile) + " is missing", Cure: catalogue.DockerfileCure(r),
		}
	}
	t.Dockerfile = filepath.Join(p.Root, r.Files.Real, layout.Dockerfile)
	_, t.Omit, err = site.ImageFiles(p.Workspace, r)
	return t, err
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

// Latest is the tag of the image that a recipe's page shows.
const Latest = "latest"

// ImagePrefix returns what the names of a tree's published images start with.
func ImagePrefix(w *settings.Workspace, urls address.Site) string {
	return cmp.Or(w.ImagePrefix, "ghcr.io/"+strings.ToLower(urls.Repo)+"-")
}

// ImageName returns the full name of a recipe's image. Docker and Podman would complete a short one differently.
func ImageName(prefix, slug string) string {
	if full, err := reference.ParseNormalizedNamed(prefix + slug); err == nil {
		return full.Name()
	}
	return prefix + slug
}

// SlugOf returns the recipe that the image_tag of a snapshot names, or "" if it names none.
func SlugOf(c *catalogue.Catalogue, imageTag string) string {
	published := strings.TrimSuffix(ImageName(ImagePrefix(c.Workspace, c.URLs), "a"), "a")
	for _, prefix := range []string{PagePrefix, localPrefix, published} {
		if rest, ok := strings.CutPrefix(imageTag, prefix); ok {
			return rest[:strings.IndexAny(rest+":", ":/@")]
		}
	}
	return c.OwnerOf(imageTag)
}

// PagePrefix starts the image_tag in the snapshot of a page. The slug follows.
const PagePrefix = "layer1:"
