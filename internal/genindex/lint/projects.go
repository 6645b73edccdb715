package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/build"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/slug"
)

// allSlugs returns those that may use a row or an override. An excluded recipe still does.
func (t *tree) allSlugs() map[string]bool {
	names := slices.Collect(t.catalogue.Slugs())
	if len(t.catalogue.Exclude) > 0 {
		names = scan.Names(t.catalogue.FS)
	}
	slugs := make(map[string]bool, len(names))
	for _, name := range names {
		slugs[name] = true
	}
	return slugs
}

func projectRows(t *tree) {
	// An overlay that is absent or broken has a finding of its own.
	if overlay := t.catalogue.Index.Overlay; overlay.Exists() {
		missingRows(t, overlay)
		unusedRows(t, overlay)
	}
}

// missingRows reports a project once, at its first recipe. That concerns all its recipes.
func missingRows(t *tree, overlay build.Overlay) {
	reported := map[string]finding.Finding{}
	for _, r := range t.recipes {
		project := r.project
		if project == "" || r.isPending || overlay.Has(project) {
			continue
		}
		if _, ok := reported[project]; !ok {
			cure := t.suggester.Cure(project, overlay.Projects(), "add one")
			if meant := projectAtStart(r.slug, overlay); meant != "" {
				cure = fmt.Sprintf("if it is %s, add %s = %[1]q under [overrides] in %[3]s; otherwise add a row", meant, r.slug, layout.Settings)
			}
			reported[project] = finding.At(r.dir).Warnf(finding.NoProjectRow, "the project %q has no row in %s; %s", project, layout.Overlay, cure)
		}
		t.log.Add(reported[project].About(r.slug))
	}
}

// projectAtStart returns the longest project with a row that a slug starts with, or "".
func projectAtStart(slug string, overlay build.Overlay) string {
	for end := len(slug); end > 0; end = strings.LastIndexByte(slug[:end], '-') {
		if overlay.Has(slug[:end]) {
			return slug[:end]
		}
	}
	return ""
}

func unusedRows(t *tree, overlay build.Overlay) {
	used, withoutRow := map[string]bool{}, map[string]bool{}
	for name := range t.allSlugs() {
		s, _ := slug.Parse(name, t.catalogue.Overrides) // a bad name has no project
		used[s.Project] = true
		if !overlay.Has(s.Project) {
			withoutRow[s.Project] = true
		}
	}
	for _, project := range slices.Sorted(overlay.Projects()) {
		if !used[project] {
			t.log.Add(overlay.At(project).Warnf(finding.UnusedProjectRow,
				"no recipe is of the project %s; %s", finding.Quote(project), t.suggester.Cure(project, maps.Keys(withoutRow), "remove it")))
		}
	}
}

func unusedOverride(t *tree) {
	slugs, overrides := t.allSlugs(), t.catalogue.Overrides
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		withIt, _ := slug.Parse(name, overrides)
		builtIn, _ := slug.Parse(name, nil)
		if !slugs[name] && withIt != builtIn {
			at := cmp.Or(t.catalogue.OverrideAt[name], finding.At(layout.Source)) // a flag has no place
			t.log.Add(at.Warnf(finding.UnusedOverride, "no recipe has the slug %q of this override; %s", name, t.suggester.Cure(name, maps.Keys(slugs), "remove it")))
		}
	}
}
