package pages

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A catalogueView is what the home page shows.
type catalogueView struct {
	Name     string
	Source   string // the URL of the tree
	Projects []*projectView
	Count    int               // of the recipes
	Findings []finding.Finding // that concern no one recipe
}

// A projectView is what a project's page shows.
type projectView struct {
	Catalogue            *catalogueView
	Dir                  string // on the site, or "" for the recipes whose names are no slugs
	Name                 string
	Tagline, Description string
	InJapanese           []string
	Links                []link
	Recipes              []*recipeView
}

type link struct{ Text, URL string }

func projectDir(project string) string { return layout.Repro + project + "/" }

// describe returns the view of the recipes that are shown, as far as the home page needs it.
func describe(plan *site.Plan, isShown func(*recipe.Recipe) bool) *catalogueView {
	c := &catalogueView{Name: path.Base(plan.URLs.Repo), Source: plan.URLs.Source}
	byProject := map[string]*projectView{}
	views := map[*recipe.Recipe]*recipeView{}
	for _, r := range plan.Recipes {
		if !isShown(r) {
			continue
		}
		if byProject[r.Project] == nil {
			byProject[r.Project] = c.describeProject(r.Project, plan.Overlay.Rows[r.Project])
		}
		p := byProject[r.Project]
		views[r] = &recipeView{Project: p, Slug: r.Slug, Layer: r.Layer, recipe: r}
		p.Recipes = append(p.Recipes, views[r])
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		c.Projects = append(c.Projects, byProject[project])
	}
	c.Count = len(views)
	plan.Inspect(func(r *recipe.Recipe, log *finding.Log) {
		if v := views[r]; v != nil {
			v.describe(plan, log)
		}
	})
	return c
}

func (c *catalogueView) describeProject(project string, row recipe.Row) *projectView {
	p := &projectView{
		Catalogue: c, Name: cmp.Or(row.DisplayName, project),
		Tagline: row.Text("tagline"), Description: row.Text("description"),
	}
	if project != "" {
		p.Dir = projectDir(project)
	}
	for _, key := range []string{"tagline_ja", "description_ja"} {
		if text := row.Text(key); text != "" {
			p.InJapanese = append(p.InJapanese, text)
		}
	}
	for _, l := range []link{{"Website", row.Text("homepage")}, {"Repository", row.Text("github")}} {
		if address.IsWeb(l.URL) {
			p.Links = append(p.Links, l)
		}
	}
	return p
}

// open returns a copy of the project with all that its own page shows. A copy, so that the READMEs are not kept.
func (p projectView) open(plan *site.Plan, log *finding.Log) *projectView {
	p.Recipes = slices.Clone(p.Recipes)
	for i, r := range p.Recipes {
		if r.recipe.IsListed() {
			p.Recipes[i] = r.open(plan, log)
		}
	}
	return &p
}

// addFindings gives each to the recipe that it concerns, or else to the catalogue.
func (c *catalogueView) addFindings(plan *site.Plan) {
	bySlug := map[string][]finding.Finding{}
	for _, f := range finding.Sort(slices.Clone(plan.Findings)) {
		if plan.BySlug[f.Recipe] == nil {
			c.Findings = append(c.Findings, f)
		} else {
			bySlug[f.Recipe] = append(bySlug[f.Recipe], f)
		}
	}
	for _, p := range c.Projects {
		for _, r := range p.Recipes {
			r.Findings = bySlug[r.Slug]
			if finding.Fails(r.Findings, false) { // its URLs would only show these findings again
				r.Page = ""
				r.Links = nil
			}
		}
	}
}
