// Package publish says which of a tree's files are on its site, and where.
// "genindex stage" copies them there, and "verdict run" serves them in place.
package publish

import (
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Dir is a directory of the site, with the files in and below it.
type Dir struct {
	Path  string // from the top of the site
	Files []File
}

// A Planner is shown each recipe while the tree is scanned, and then the whole.
// The zero value is ready for use.
type Planner struct {
	mu    sync.Mutex
	files map[*scan.Recipe][]File
	log   finding.Log
}

// Visit lists the files of a recipe. It is safe for concurrent use.
func (p *Planner) Visit(r *scan.Recipe) {
	if !r.HasPage() {
		return
	}
	var log finding.Log
	files := list(r.Listing, true, &log)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.files == nil {
		p.files = map[*scan.Recipe][]File{}
	}
	p.files[r] = files
	p.log.Merge(log)
}

// Plan returns the site's directories, and what stands in the way of publishing them.
func (p *Planner) Plan(fsys fs.FS, t *scan.Tree, urls site.URLs, redirects []site.Redirect) ([]Dir, finding.Log) {
	var dirs []Dir
	forward := func(dir string, to *scan.Recipe, ifNone bool) {
		dirs = append(dirs, Dir{dir, []File{{Name: layout.Page, Content: forwarder(dir, to.Page, urls), IfNone: ifNone}}})
	}
	layers := map[string][]*scan.Layer{} // by project
	for _, r := range t.Recipes {
		if !r.HasPage() {
			continue
		}
		dirs = append(dirs, Dir{r.Page.Dir(), p.files[r]})
		if r.Japanese {
			forward(r.JapaneseDir(), r, true)
		}
		if !slices.Contains(layers[r.Project], r.Layer) {
			layers[r.Project] = append(layers[r.Project], r.Layer)
		}
	}
	shared := newShared(fsys, t.Layers, &p.log)
	for _, project := range slices.Sorted(maps.Keys(layers)) {
		if files := shared.beside(layers[project]); len(files) > 0 {
			dirs = append(dirs, Dir{site.ProjectDir(project), files})
		}
	}
	for _, r := range Redirects(t, redirects, &p.log) {
		forward(r.From.Dir(), r.To, false)
		// Programs follow no forwarding page.
		if i := slices.IndexFunc(p.files[r.To], func(f File) bool { return f.Name == layout.Snapshot }); i >= 0 {
			last := &dirs[len(dirs)-1]
			last.Files = append(last.Files, p.files[r.To][i])
		}
		if r.To.Japanese {
			forward(r.From.JapaneseDir(), r.To, false)
		}
	}
	return dirs, p.log
}
