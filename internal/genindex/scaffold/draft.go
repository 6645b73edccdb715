package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
	"github.com/vivarium-tools/genindex/slug"
)

// A draft is what a request says of a recipe, once it has been checked.
type draft struct {
	name  string // the slug
	slug  slug.Slug
	bug   bug
	issue int64
	title string
	layer int
	base  string // the image to build on, or ""
	pkg   pkg
}

// draft checks the request against the catalogue that the recipe is to join.
func (q Request) draft(c *catalogue.Catalogue) (d draft, err error) {
	d = draft{layer: q.Layer, base: q.Base}
	if d.pkg, err = parsePackage(q.Package); err != nil {
		return d, err
	}
	if q.Package != "" {
		d.layer = cmp.Or(d.layer, 2)
	}
	switch {
	case d.layer < 1 || d.layer > 3:
		return d, errors.New("--layer must be 1 for a web page, 2 for a container, or 3 for one of Vivarium's replays")
	case d.layer != 2 && q.Package != "":
		return d, errors.New("--package makes a recipe that runs in a container, so it needs --layer 2")
	case !isOneLine(q.Title):
		return d, errors.New("--title must be one line of text")
	case q.Base != "" && !address.IsImage(q.Base):
		return d, fmt.Errorf("--base must be an image, such as alpine:3.22, found %s", finding.Quote(q.Base))
	}
	if d.bug, err = parseBug(q.Issue); err != nil {
		return d, err
	}
	if err := d.findName(q.Slug, c); err != nil {
		return d, err
	}
	d.title = d.name
	if d.bug.Repo != "" {
		d.title = d.bug.Repo + "#" + d.bug.Number
	}
	d.title = cmp.Or(strings.TrimSpace(q.Title), d.title)
	return d, d.checkFree(c)
}

// findName settles the slug, which may be given, and the number of the issue.
func (d *draft) findName(given string, c *catalogue.Catalogue) (err error) {
	d.name = cmp.Or(given, d.bug.slug)
	if d.name == "" {
		if d.name, err = d.bug.guessSlug(c); err != nil {
			return err
		}
	}
	if d.slug, err = slug.Parse(d.name, c.Overrides); err != nil {
		return err
	}
	d.issue = d.slug.Issue
	if d.bug.Repo != "" || d.issue == 0 { // the number in any other URL is only a guess
		d.issue, _ = strconv.ParseInt(d.bug.Number, 10, 64) // one that is too large differs from the slug's
	}
	if d.slug.Issue != 0 && d.slug.Issue != d.issue {
		return fmt.Errorf("the slug %s is that of issue %d, but the bug is issue %s",
			d.name, d.slug.Issue, d.bug.Number)
	}
	return nil
}

// checkFree returns an error unless a new recipe can have the slug and the page.
func (d draft) checkFree(c *catalogue.Catalogue) error {
	switch {
	case slices.Contains(recipe.Names(c.FS), d.name):
		return fmt.Errorf("the tree has %s already; pass another --slug", d.name)
	case !layout.MayBeRecipe(d.name) || layout.Excluded(d.name, c.Exclude):
		return fmt.Errorf("a directory called %s would not be taken for a recipe; pass another --slug", d.name)
	}
	page := (&recipe.Recipe{Project: d.slug.Project, Path: d.slug.Path}).PageDir()
	for _, r := range c.Recipes {
		if r.PageDir() == page {
			return fmt.Errorf("the page of %s, …/%s, is that of %s; pass another --slug", d.name, page, r.Dir)
		}
	}
	return nil
}

// values returns what the placeholders of any template get.
func (d draft) values() values {
	v := values{
		"SLUG": d.name, "PROJECT": d.slug.Project, "ISSUE": strconv.FormatInt(d.issue, 10),
		"ISSUE_URL": d.bug.url, "TITLE": d.title, "BASE_IMAGE": d.base,
	}
	maps.DeleteFunc(v, func(_, value string) bool { return value == "" })
	return v
}
