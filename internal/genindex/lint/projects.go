package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
	"github.com/vivarium-tools/genindex/slug"
)

// allSlugs returns those that may use a row or an override. An excluded recipe still does.
func allSlugs(c *site.Plan) []string {
	if len(c.Exclude) > 0 {
		return recipe.Names(c.FS)
	}
	return slices.Collect(maps.Keys(c.BySlug))
}

// missingRows reports a project once, at its first recipe. That concerns all its recipes.
func missingRows(c *site.Plan) {
	rows, reported := c.Overlay.Rows, map[string]finding.Finding{}
	var suggester finding.Suggester
	for _, r := range c.Recipes {
		// An overlay that is absent or broken has a finding of its own.
		if _, hasRow := rows[r.Project]; hasRow || rows == nil || r.Project == "" || r.Pending {
			continue
		}
		if _, ok := reported[r.Project]; !ok {
			cure := suggester.Cure(r.Project, maps.Keys(rows), "add one")
			if meant := projectAtStart(r.Slug, rows); meant != "" {
				cure = fmt.Sprintf(
					"if it is %s, add %s = %[1]q under [overrides] in genindex.toml; otherwise add a row",
					meant, r.Slug)
			}
			reported[r.Project] = finding.At(r.Dir).Warnf(finding.NoProjectRow,
				"the project %q has no row in %s", r.Project, layout.Overlay).
				WithCure("%s", cure)
		}
		c.Add(reported[r.Project].About(r.Slug))
	}
}

// projectAtStart returns the longest project with a row that a slug starts with, or "".
func projectAtStart(slug string, rows map[string]recipe.Row) string {
	for end := len(slug); end > 0; end = strings.LastIndexByte(slug[:end], '-') {
		if _, ok := rows[slug[:end]]; ok {
			return slug[:end]
		}
	}
	return ""
}

func unusedRows(c *site.Plan) {
	unused, withoutRow := maps.Clone(c.Overlay.Rows), map[string]bool{}
	for _, name := range allSlugs(c) {
		s, _ := slug.Parse(name, c.Overrides) // a bad name has no project
		delete(unused, s.Project)
		if _, ok := c.Overlay.Rows[s.Project]; !ok {
			withoutRow[s.Project] = true
		}
	}
	var suggester finding.Suggester
	for _, project := range slices.Sorted(maps.Keys(unused)) {
		c.Add(unused[project].At.Warnf(finding.UnusedProjectRow,
			"no recipe is of the project %s", finding.Quote(project)).
			WithCure("%s", suggester.Cure(project, maps.Keys(withoutRow), "remove it")))
	}
}

func unusedOverride(c *site.Plan) {
	slugs := allSlugs(c)
	var suggester finding.Suggester
	for _, name := range slices.Sorted(maps.Keys(c.Overrides)) {
		withIt, _ := slug.Parse(name, c.Overrides)
		builtIn, _ := slug.Parse(name, nil)
		if withIt != builtIn && c.BySlug[name] == nil && !slices.Contains(slugs, name) {
			at := cmp.Or(c.OverrideAt[name], finding.At(layout.Source)) // a flag has no place
			c.Add(at.Warnf(finding.UnusedOverride, "no recipe has the slug %q of this override", name).
				WithCure("%s", suggester.Cure(name, slices.Values(slugs), "remove it")))
		}
	}
}

func unusedPins(c *site.Plan) {
	for name, given := range c.Versions {
		if r := c.BySlug[name]; r != nil && c.IsPublished(r) {
			if _, err := c.FindPin(r, given.Pin); err != nil {
				c.Add(given.At.WarningOf(finding.UnusedPin, finding.FailureOf(err)).About(name))
			}
			if c.VersionsOf(r).From == "" {
				c.Add(given.At.Warnf(finding.UnusedPin,
					`neither "from" nor the recipe's "upstream" lists its releases`).
					WithCure(`add "from", which takes %s`, settings.SourceForm).About(name))
			}
		} else if !slices.Contains(allSlugs(c), name) {
			c.Add(given.At.Warnf(finding.UnusedPin, "no recipe has the slug %q", name).WithCure("remove this table"))
		}
	}
}
