package serve

import (
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

//go:embed list.html
var listSource string

var listTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(listSource))
})

// A list is one of the server's own pages.
type list struct {
	Heading    string
	Findings   []finding.Finding
	*site.Plan // nil for an error
}

func (l list) show(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", types[".html"])
	w.WriteHeader(status)
	_ = listTemplate().Execute(w, l) // the browser may have gone
}

// FindingsBySlug returns those of each recipe.
func (l list) FindingsBySlug() map[string][]finding.Finding {
	bySlug := map[string][]finding.Finding{}
	for _, f := range l.Plan.Findings {
		bySlug[f.Recipe] = append(bySlug[f.Recipe], f)
	}
	return bySlug
}

// IsServed reports whether a link to the page of a recipe with those findings leads to it.
func (l list) IsServed(r *recipe.Recipe, findings []finding.Finding) bool {
	return l.Has(r, layout.Page) && r.Err == nil && !finding.Fails(findings, false)
}

func showList(w http.ResponseWriter, c *site.Plan) {
	checker := &site.Checker{Plan: c}
	c.Inspect(checker.CheckPages)
	own := slices.DeleteFunc(slices.Clone(c.Findings), func(f finding.Finding) bool {
		return c.BySlug[f.Recipe] != nil
	})
	list{finding.Count(len(c.Recipes), "recipe"), finding.Sort(own), c}.show(w, http.StatusOK)
}

func showError(w http.ResponseWriter, err error) {
	page := list{Heading: err.Error()}
	if refusal, ok := errors.AsType[*finding.Refusal](err); ok {
		page.Findings = refusal.Findings
	}
	page.show(w, http.StatusInternalServerError)
}
