// Package publish says which of a tree's files are on its site, and where.
// "genindex stage" copies them there, and "verdict" serves them in place.
package publish

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Plan is all that a tree puts on its site.
type Plan struct {
	Dirs      []Dir
	Redirects []Redirect // those that can be served
}

// A Dir is a directory of the site, with the files in and below it.
type Dir struct {
	Path  string // from the top of the site
	Files []File
}

// A Planner holds what a plan is made from.
type Planner struct {
	FS        fs.FS
	Tree      *scan.Tree
	Files     map[*scan.Recipe][]File // as [RecipeFiles] has listed them
	URLs      site.URLs
	Redirects []site.Redirect
}

// Plan returns the plan, and logs what stands in the way of publishing it.
func (p Planner) Plan(log *finding.Log) *Plan {
	plan := &Plan{Redirects: checkRedirects(p.Tree, p.Redirects, log)}
	add := func(dir string, files ...File) { plan.Dirs = append(plan.Dirs, Dir{dir, files}) }
	forward := func(dir string, to *scan.Recipe) File {
		return File{Name: layout.Page, Content: forwarder(dir, to.Page, p.URLs)}
	}
	layers := map[string][]*scan.Layer{} // by project
	for _, r := range p.Tree.Recipes {
		if !r.HasPage() {
			continue
		}
		add(r.Page.Dir(), p.Files[r]...)
		if r.Japanese {
			standIn := forward(r.JapaneseDir(), r)
			standIn.IfNone = true
			add(r.JapaneseDir(), standIn)
		}
		if !slices.Contains(layers[r.Project], r.Layer) {
			layers[r.Project] = append(layers[r.Project], r.Layer)
		}
	}
	shared := newShared(p.FS, p.Tree.Layers, log)
	for _, project := range slices.Sorted(maps.Keys(layers)) {
		if files := shared.beside(layers[project]); len(files) > 0 {
			add(site.ProjectDir(project), files...)
		}
	}
	for _, r := range plan.Redirects {
		files := []File{forward(r.From.Dir(), r.To)}
		// Programs follow no forwarding page.
		if snapshot, ok := Find(p.Files[r.To], layout.Snapshot); ok {
			files = append(files, snapshot)
		}
		add(r.From.Dir(), files...)
		if r.To.Japanese {
			add(r.From.JapaneseDir(), forward(r.From.JapaneseDir(), r.To))
		}
	}
	return plan
}
