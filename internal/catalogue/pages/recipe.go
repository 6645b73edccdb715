package pages

import (
	"cmp"
	"html/template"
	"net/url"
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
	"github.com/vivarium-tools/genindex/recipe"
)

// A recipeView is what the pages show of a recipe.
type recipeView struct {
	recipe *recipe.Recipe

	Project  *projectView
	Slug     string
	Layer    int
	Title    template.HTML
	Tags     []string
	Page     string // its directory on the site, or "" if no page stands there
	NoPage   string // says why not
	Fix      fix
	Findings []finding.Finding

	// Only a project's page has these.
	Links  []link
	Readme template.HTML
}

// Runs says in words what the layer stands for.
func (v *recipeView) Runs() string {
	return map[int]string{1: "browser", 2: "container", 3: "replay"}[v.Layer]
}

// describe fills in what the home page shows.
func (v *recipeView) describe(plan *site.Plan, log *finding.Log) {
	r := v.recipe
	v.Title = titleOf(r)
	v.Tags = slices.Clone(r.Tags)
	if r.Language != "unknown" && !slices.Contains(r.Tags, r.Language) {
		v.Tags = slices.Insert(v.Tags, 0, r.Language)
	}
	switch {
	case r.Pending:
		v.NoPage = "pending"
	case r.Preview != nil:
		v.NoPage = "a preview"
	case plan.Has(r, layout.Page) && r.Err == nil:
		v.Page = r.PageDir()
	case plan.Has(r, layout.PageSource):
		v.NoPage = "no page until the tree is built"
	default:
		v.NoPage = "no page"
	}
	v.Fix = fixOf(plan, r, log)
}

// titleOf takes a README's heading for Markdown, and the title of recipe.json for plain text.
func titleOf(r *recipe.Recipe) template.HTML {
	if r.Files.Metadata.Lookup(document.String, "title").Text == r.Title {
		return template.HTML(template.HTMLEscapeString(cmp.Or(r.Title, r.Slug)))
	}
	return template.HTML(markdown.RenderTitle(r.Title))
}

// toTop leads from a project's page to the top of the site.
const toTop = "../../"

// open returns a copy of the view with what only the project's page shows.
func (v recipeView) open(plan *site.Plan, log *finding.Log) *recipeView {
	r := v.recipe
	readme, err := plan.Readme(r)
	var rendered string
	if err == nil {
		rendered, err = markdown.Section{ID: r.Slug, Resolve: resolverFor(plan, r)}.Render(readme)
	}
	if err != nil {
		why := finding.FailureOf(err)
		log.Add(finding.At(r.Files.Join(r.Files.Readme)).Notef(finding.NotRendered,
			"its project's page leaves it out: %s", why.Cause).WithCure("%s", why.Cure))
	}
	v.Readme = template.HTML(rendered)
	v.Links = linksOf(plan, r, site.IssueOf(r, readme))
	return &v
}

// linksOf returns only links that lead somewhere.
func linksOf(plan *site.Plan, r *recipe.Recipe, issue string) (links []link) {
	if p := r.Preview; p != nil {
		links = []link{{"Preview", p.URL(r.Slug)}, {"Pull request", p.PullURL()}, {"Commit", p.CommitURL()}}
	}
	addIfPublished := func(text, name string) {
		if _, ok := plan.Lookup(site.Candidates(name)[0]); ok && r.HasPage() {
			links = append(links, link{text, toTop + name})
		}
	}
	addIfPublished("Reproduction", r.PageDir())
	addIfPublished("In Japanese", layout.Translations+r.PageDir())
	addIfPublished("Last run", r.PageDir()+layout.Snapshot)
	links = append(links, link{"Source", plan.URLs.SourceOf(r.Dir)}, link{"Issue", issue})
	return slices.DeleteFunc(links, func(l link) bool { return l.URL == "" })
}

// resolverFor returns the function that leads a README's relative link to the published file, or else to the source.
func resolverFor(plan *site.Plan, r *recipe.Recipe) func(*url.URL) (string, bool) {
	return func(ref *url.URL) (target string, isOwn bool) {
		base := plan.URLs.SourceOf(r.Dir) + "/"
		name := path.Join(r.Dir, ref.Path)
		if ref.Host == "" && path.IsAbs(ref.Path) { // as on GitHub, it starts at the root of the tree
			base = plan.URLs.Source
			name = path.Clean(ref.Path)[1:]
			ref.Path = "." + ref.Path
		}
		if onSite, ok := plan.PublishedAt(r, name); ok && ref.Host == "" {
			return (&url.URL{Path: toTop + onSite, RawQuery: ref.RawQuery, Fragment: ref.Fragment}).String(), true
		}
		source, _ := url.Parse(base) // the settings have been checked
		return source.ResolveReference(ref).String(), false
	}
}
