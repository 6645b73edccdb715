package index

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// rowKeys are the keys of a row of the overlay. All but the first are copied to
// projects.json in this order.
var rowKeys = []string{"display_name", "tagline", "tagline_ja", "description", "description_ja", "homepage", "github"}

// A row is what the overlay says of one project.
type row struct {
	displayName string
	details     members
}

// readOverlay returns the rows of the projects overlay, by project.
func readOverlay(fsys fs.FS, log *finding.Log) map[string]row {
	f, err := document.ReadJSON(fsys, layout.Overlay, tree.OverlayLimit)
	if errors.Is(err, fs.ErrNotExist) {
		err = finding.At(layout.Overlay).Warnf(finding.NoOverlay, `missing, so projects get default names; add it, holding at least {"projects": {}}`)
	}
	if !log.OK(err) {
		return nil
	}
	o, ok := f.Fields(log)
	if !ok {
		return nil
	}
	o.Unknown(recipe.Warning, []string{"projects", "$comment"})
	o.Require("projects", "{}")
	projects := o.Get("projects", document.Object)
	if projects == nil {
		return nil
	}
	rows := make(map[string]row, len(projects.Items))
	for i := range projects.Items {
		v := o.Expect(&projects.Items[i], document.Object)
		if v == nil {
			continue
		}
		fields := o.Within(v)
		fields.Unknown(recipe.Warning, rowKeys)
		r := row{displayName: fields.String(rowKeys[0])}
		for _, key := range rowKeys[1:] {
			r.details.text(key, fields.String(key))
		}
		rows[v.Key] = r
	}
	return rows
}

// encodeProjects returns the bytes of projects.json and the number of its entries.
// The recipes are sorted by layer.
func encodeProjects(recipes []recipe.Recipe, overlay map[string]row, s site) ([]byte, int) {
	type tally struct {
		recipes   int64
		lastLayer int
		layers    members
	}
	tallies := map[string]*tally{}
	for i := range recipes {
		r := &recipes[i]
		t := tallies[r.Project]
		if t == nil {
			t = new(tally)
			tallies[r.Project] = t
		}
		t.recipes++
		if r.Layer != t.lastLayer {
			t.lastLayer = r.Layer
			t.layers.add(document.Int("", int64(r.Layer)))
		}
	}

	entries := make([]document.Value, 0, len(tallies))
	for _, project := range slices.Sorted(maps.Keys(tallies)) {
		t, row := tallies[project], overlay[project]
		m := append(members{
			document.Str("project", project),
			document.Str("display_name", cmp.Or(row.displayName, project)),
			document.Int("recipe_count", t.recipes),
			{Kind: document.Array, Key: "layers", Items: t.layers},
			document.Str("page_url", s.projectURL(project)),
		}, row.details...)
		entries = append(entries, m.object())
	}
	doc := document.Value{Kind: document.Object, Items: members{
		document.Str("index", contract.Version),
		{Kind: document.Array, Key: "projects", Items: entries},
	}}
	return append(doc.Append(nil, 0), '\n'), len(entries)
}
