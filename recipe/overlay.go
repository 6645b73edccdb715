package recipe

import (
	"errors"
	"io/fs"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// An Overlay is what a tree says of its projects.
type Overlay struct {
	Rows     map[string]Row // by project; nil if the file is absent or broken
	Findings []Finding
	Err      error // why it could not be read at all
}

// A Row is what the overlay says of one project.
type Row struct {
	At          Place
	DisplayName string
	Details     []Detail // in the order of projects.json
}

// Text returns the detail with the given key, or "".
func (r Row) Text(key string) string {
	for _, detail := range r.Details {
		if detail.Key == key {
			return detail.Text
		}
	}
	return ""
}

// A Detail is a text of a row that is not empty.
type Detail struct{ Key, Text string }

var rowKeys = []string{"display_name", "tagline", "tagline_ja", "description", "description_ja", "homepage", "github"}

func readOverlay(fsys fs.FS) Overlay {
	var log finding.Log
	var rows map[string]Row
	data, err := tree.ReadFile(fsys, layout.Overlay, document.MaxOverlay)
	var f *Document
	if err == nil {
		f, err = document.Large.Parse(layout.Overlay, data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		log.Add(finding.At(layout.Overlay).Warnf(finding.NoOverlay, "missing, so projects get default names").
			WithCure(`add it, holding at least {"projects": {}}`))
	} else if log.OK(err) {
		rows = readRows(f, &log)
	}
	log.Abridge()
	return Overlay{rows, log.Findings, log.Err}
}

func readRows(f *Document, log *finding.Log) map[string]Row {
	o, ok := f.Fields(log)
	if !ok {
		return nil
	}
	o.Unknown(finding.Warning, []string{"projects", "$comment"})
	o.Require("projects", "{}")
	projects := o.Get("projects", document.Object)
	if projects == nil {
		return nil
	}
	rows := map[string]Row{}
	for v := range projects.All() {
		if o.Expect(v, document.Object) == nil {
			continue
		}
		fields := o.Within(v)
		fields.Unknown(finding.Warning, rowKeys)
		row := Row{At: f.AtKey(v), DisplayName: fields.String(rowKeys[0])}
		for _, key := range rowKeys[1:] {
			if text := fields.String(key); text != "" {
				row.Details = append(row.Details, Detail{key, text})
			}
		}
		rows[v.Key] = row
	}
	return rows
}
