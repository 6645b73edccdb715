package site

import (
	"maps"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Redirect leads from a page that is gone to a recipe.
type Redirect struct {
	From string // the page's directory on the site
	To   *recipe.Recipe
	At   finding.Place // in the settings
}

var plainPage = document.LazyRegexp(`^[a-zA-Z0-9-][\w.-]*/[a-zA-Z0-9-][\w.-]*$`)

// CanRedirect reports whether a path below /repro/ is two plain names.
func CanRedirect(page string) bool {
	return plainPage().MatchString(page)
}

// addRedirects adds those of the settings that can be served, and reports the others.
func (p *Plan) addRedirects() {
	bySlug := map[string]*recipe.Recipe{}
	for _, r := range p.byPage {
		if p.IgnoredBy(r) == "" {
			bySlug[r.Slug] = r
		}
	}
	var suggester finding.Suggester
	for _, given := range p.Settings.Redirects {
		r := Redirect{From: layout.Repro + given.From + "/", To: bySlug[given.Slug], At: given.At}
		refuse := func(cause, cure string) {
			p.Add(r.At.Errorf(finding.BadRedirect, "%s %s", finding.Quote(given.From), cause).WithCure("%s", cure))
		}
		switch {
		case !CanRedirect(given.From):
			refuse("is not the path of a page", `write two plain names, as in "project/123"`)
		case strings.Contains(strings.ToLower(r.From), "/"+layout.Page+"/"):
			refuse("leads through a file of the site, and a redirect needs a directory", "remove it")
		case p.byPage[r.From] != nil:
			refuse("is the live page of "+p.byPage[r.From].Slug, "remove this redirect")
		case r.To == nil:
			const rename = `name the recipe as it is called now, or move the path to "retired"`
			refuse("leads nowhere: no recipe with a page has the slug "+finding.Quote(given.Slug),
				suggester.Cure(given.Slug, maps.Keys(bySlug), rename))
		default:
			p.addRedirect(r)
		}
	}
}

func (p *Plan) addRedirect(r Redirect) {
	p.Redirects = append(p.Redirects, r)
	english := p.forward(r.From, r.To.PageDir())
	// Programs follow no forwarding page.
	if snapshot, ok := Find(p.FilesOf(r.To), layout.Snapshot); ok {
		english.Files = append(english.Files, snapshot)
	}
	p.add(english)
	if r.To.Japanese {
		p.add(p.forward(layout.Translations+r.From, layout.Translations+r.To.PageDir()))
	}
}
