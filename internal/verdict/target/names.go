package target

import (
	"cmp"
	"strings"

	"github.com/distribution/reference"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/format/address"
)

// This file names the images of recipes.

// localPrefix starts the name of what is built for a recipe.
const localPrefix = "localhost/verdict/"

// LocalName returns that of what is built for a recipe, without a tag.
func LocalName(slug string) string { return localPrefix + slug }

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
