package catalogue

import (
	"cmp"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// Add applies the tree's policy to findings, and files each under the recipe
// that it concerns. One that names none concerns the recipe that it is in.
func (c *Catalogue) Add(findings ...finding.Finding) {
	for _, f := range c.Adjust(findings) {
		recipes := c.bySlug()[cmp.Or(f.Recipe, layout.SlugOf(f.Path))]
		if recipes == nil {
			c.Findings = append(c.Findings, f)
		}
		for _, r := range recipes {
			r.Findings = append(r.Findings, f.About(r.Slug))
		}
	}
}

// DeleteFindings removes those for which del returns true.
func (c *Catalogue) DeleteFindings(del func(finding.Finding) bool) {
	c.Findings = slices.DeleteFunc(c.Findings, del)
	for _, r := range c.Recipes {
		r.Findings = slices.DeleteFunc(r.Findings, del)
	}
}

// AllFindings returns those of the recipes and the catalogue's own, sorted.
func (c *Catalogue) AllFindings() []finding.Finding {
	return finding.Sort(append(c.FindingsOf(c.Recipes), c.Findings...))
}

// FindingsOf returns all that concern one of the recipes, sorted.
func (c *Catalogue) FindingsOf(recipes []*Recipe) []finding.Finding {
	findings := slices.DeleteFunc(slices.Clone(c.Findings), func(f finding.Finding) bool { return f.Recipe != finding.AllRecipes })
	for _, r := range recipes {
		findings = append(findings, r.Findings...)
	}
	return finding.Sort(findings)
}

// Fault returns the first thing that keeps r from being run or served, or nil.
// A clash is the fault of the recipe that it is reported at.
func (r *Recipe) Fault() error {
	if r.Err != nil {
		return r.Err
	}
	for _, f := range finding.Sort(slices.Clone(r.Findings)) {
		if in := layout.SlugOf(f.Path); f.Severity == finding.Error && (in == r.Slug || f.Code != string(finding.DuplicatePage)) {
			return f
		}
	}
	return nil
}
