package publish

import (
	"maps"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// A Redirect leads from a page that is gone to a recipe.
type Redirect struct {
	From site.Page
	To   *scan.Recipe
	At   finding.Place // in the settings
}

// checkRedirects returns those of the settings that can be served, and logs the others.
func checkRedirects(t *scan.Tree, given []site.Redirect, log *finding.Log) []Redirect {
	if len(given) == 0 {
		return nil
	}
	bySlug, byPage := map[string]*scan.Recipe{}, map[site.Page]*scan.Recipe{}
	for _, r := range t.Recipes {
		if !r.Pending && r.Preview == nil {
			bySlug[r.Slug], byPage[r.Page] = r, r
		}
	}
	var redirects []Redirect
	var suggester finding.Suggester
	for _, g := range given {
		from, ok := site.ParsePage(g.From)
		switch {
		case !ok:
			log.Add(g.At.Errorf(finding.BadRedirect, `%s is not the path of a page; write two plain names, as in "project/123"`, finding.Quote(g.From)))
		case strings.EqualFold(from.Project, layout.Page) || strings.EqualFold(from.Path, layout.Page):
			log.Add(g.At.Errorf(finding.BadRedirect, "%q leads through a file of the site, and a redirect needs a directory; remove it", g.From))
		case byPage[from] != nil:
			log.Add(g.At.Errorf(finding.BadRedirect, "%q is the live page of %s; remove this redirect", g.From, byPage[from].Slug))
		case bySlug[g.Slug] == nil:
			cure := suggester.Cure(g.Slug, maps.Keys(bySlug), `name the recipe as it is called now, or move the path to "retired"`)
			log.Add(g.At.Errorf(finding.BadRedirect, "no recipe with a page has the slug %s; %s", finding.Quote(g.Slug), cure))
		default:
			redirects = append(redirects, Redirect{from, bySlug[g.Slug], g.At})
		}
	}
	return redirects
}
