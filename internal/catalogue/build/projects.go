package build

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// rowKeys are the keys of a row of the overlay. All but the first are copied to
// projects.json in this order.
var rowKeys = []string{"display_name", "tagline", "tagline_ja", "description", "description_ja", "homepage", "github"}

// An Overlay is what a tree says of its projects. It is empty if the file is absent or broken.
type Overlay struct {
	file *document.File
	rows map[string]row
}

// Exists reports whether the file is there, and could be read.
func (o Overlay) Exists() bool { return o.file != nil }

// At returns the place of a row that the overlay has.
func (o Overlay) At(project string) finding.Place { return o.file.AtKey(o.rows[project].value) }

// Has reports whether the overlay has a row for project.
func (o Overlay) Has(project string) bool {
	_, ok := o.rows[project]
	return ok
}

// Projects yields those that have a row, in no order.
func (o Overlay) Projects() iter.Seq[string] { return maps.Keys(o.rows) }

// A row is what the overlay says of one project.
type row struct {
	value       *document.Value
	displayName string
	details     members
}

func readOverlay(fsys fs.FS, log *finding.Log) Overlay {
	data, err := tree.ReadFile(fsys, layout.Overlay, document.MaxOverlay)
	if errors.Is(err, fs.ErrNotExist) {
		err = finding.At(layout.Overlay).Warnf(finding.NoOverlay, `missing, so projects get default names; add it, holding at least {"projects": {}}`)
	}
	if !log.OK(err) {
		return Overlay{}
	}
	f, err := document.ParseJSON(layout.Overlay, data)
	if !log.OK(err) {
		return Overlay{}
	}
	o, ok := f.Fields(log)
	if !ok {
		return Overlay{}
	}
	o.Unknown(finding.Warning, []string{"projects", "$comment"})
	o.Require("projects", "{}")
	projects := o.Get("projects", document.Object)
	if projects == nil {
		return Overlay{}
	}
	rows := make(map[string]row, len(projects.Items))
	for i := range projects.Items {
		v := o.Expect(&projects.Items[i], document.Object)
		if v == nil {
			continue
		}
		fields := o.Within(v)
		fields.Unknown(finding.Warning, rowKeys)
		r := row{value: v, displayName: fields.String(rowKeys[0])}
		for _, key := range rowKeys[1:] {
			r.details.text(key, fields.String(key))
		}
		rows[v.Key] = r
	}
	return Overlay{file: f, rows: rows}
}

// encodeProjects returns the bytes of projects.json and the number of its entries.
// The recipes are sorted by layer.
func encodeProjects(recipes []*scan.Recipe, overlay Overlay, urls site.URLs) ([]byte, int) {
	type tally struct {
		recipes   int64
		lastLayer int
		layers    members
	}
	tallies := map[string]*tally{}
	for _, r := range recipes {
		t := tallies[r.Project]
		if t == nil {
			t = new(tally)
			tallies[r.Project] = t
		}
		t.recipes++
		if r.Layer.Number != t.lastLayer {
			t.lastLayer = r.Layer.Number
			t.layers.add(document.Int("", int64(t.lastLayer)))
		}
	}

	entries := make([]document.Value, 0, len(tallies))
	for _, project := range slices.Sorted(maps.Keys(tallies)) {
		t, row := tallies[project], overlay.rows[project]
		m := append(members{
			document.Str("project", project),
			document.Str("display_name", cmp.Or(row.displayName, project)),
			document.Int("recipe_count", t.recipes),
			{Kind: document.Array, Key: "layers", Items: t.layers},
			document.Str("page_url", urls.Project(project)),
		}, row.details...)
		entries = append(entries, m.object())
	}
	doc := document.Value{Kind: document.Object, Items: members{
		document.Str("index", contract.Version),
		{Kind: document.Array, Key: "projects", Items: entries},
	}}
	return append(doc.Append(nil, 0), '\n'), len(entries)
}
