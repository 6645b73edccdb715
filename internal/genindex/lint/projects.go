package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/slug"
)

func (c *catalogue) slugs() map[string]bool {
	slugs := make(map[string]bool, len(c.recipes))
	for _, r := range c.recipes {
		slugs[r.Slug] = true
	}
	return slugs
}

// users returns the slugs that may use a row or an override. An excluded recipe still does.
func (c *catalogue) users() map[string]bool {
	slugs := c.slugs()
	if len(c.Exclude) > 0 {
		for _, name := range scan.Names(c.FS) {
			slugs[name] = true
		}
	}
	return slugs
}

func noProjectRow(c *catalogue) {
	if c.overlay.File == nil {
		return // which has a finding of its own
	}
	reported := map[string]bool{}
	for _, r := range c.recipes {
		if r.Project == "" || r.Pending || c.overlay.Has(r.Project) || reported[r.Project] || !c.chosen(r.Slug) {
			continue
		}
		reported[r.Project] = true
		var cure string
		if project := c.projectIn(r.Slug); project != "" {
			cure = fmt.Sprintf("if it is %s, add %s = %[1]q under [overrides] in %[3]s; otherwise add a row", project, r.Slug, layout.Settings)
		} else {
			cure = c.suggester.Cure(r.Project, c.overlay.Projects(), "add one")
		}
		c.log.Add(finding.At(r.Dir).Warnf(finding.NoProjectRow, "the project %q has no row in %s; %s", r.Project, layout.Overlay, cure))
	}
}

// projectIn returns the longest project with a row that a slug starts with, or "".
func (c *catalogue) projectIn(slug string) string {
	for end := len(slug); end > 0; end = strings.LastIndexByte(slug[:end], '-') {
		if c.overlay.Has(slug[:end]) {
			return slug[:end]
		}
	}
	return ""
}

func unusedProjectRow(c *catalogue) {
	if c.overlay.File == nil {
		return
	}
	used, rowless := map[string]bool{}, map[string]bool{}
	for name := range c.users() {
		s, _ := slug.Parse(name, c.Overrides) // a bad name has no project
		used[s.Project] = true
		if !c.overlay.Has(s.Project) {
			rowless[s.Project] = true
		}
	}
	rows := c.overlay.File.Root.Get("projects").Items
	for i := range rows {
		if row := &rows[i]; !used[row.Key] && c.overlay.Has(row.Key) {
			c.log.Add(c.overlay.File.AtKey(row).Warnf(finding.UnusedProjectRow, "no recipe is of the project %s; %s", finding.Quote(row.Key), c.suggester.Cure(row.Key, maps.Keys(rowless), "remove it")))
		}
	}
}

func unusedOverride(c *catalogue) {
	slugs := c.users()
	for _, name := range slices.Sorted(maps.Keys(c.Overrides)) {
		withIt, _ := slug.Parse(name, c.Overrides)
		builtIn, _ := slug.Parse(name, nil)
		if !slugs[name] && withIt != builtIn {
			at := cmp.Or(c.OverrideAt[name], finding.At(layout.Source)) // a flag has no place
			c.log.Add(at.Warnf(finding.UnusedOverride, "no recipe has the slug %q of this override; %s", name, c.suggester.Cure(name, maps.Keys(slugs), "remove it")))
		}
	}
}
