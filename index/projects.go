package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// projectEntries returns those of projects.json, for recipes that are sorted by layer.
func projectEntries(recipes []*recipe.Recipe, overlay recipe.Overlay, site address.Site) (entries []document.Value) {
	layersOf := map[string][]int{} // one for each of a project's recipes
	for _, r := range recipes {
		layersOf[r.Project] = append(layersOf[r.Project], r.Layer)
	}
	for _, project := range slices.Sorted(maps.Keys(layersOf)) {
		row, count := overlay.Rows[project], len(layersOf[project])
		var layers members
		for _, layer := range slices.Compact(layersOf[project]) {
			layers.add(document.Int("", int64(layer)))
		}
		m := members{
			document.Str("project", project),
			document.Str("display_name", cmp.Or(row.DisplayName, project)),
			document.Int("recipe_count", int64(count)),
			document.List("layers", layers),
			document.Str("page_url", site.Pages+layout.Repro+project+"/"),
		}
		for _, detail := range row.Details {
			m.text(detail.Key, detail.Text)
		}
		entries = append(entries, m.object())
	}
	return entries
}
