// Package publish says which of a tree's files are on its site, and where.
// "genindex stage" copies them there, and "verdict" serves them in place.
package publish

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// A Plan is all that a tree puts on its site.
type Plan struct {
	Dirs      []Dir
	Redirects []Redirect // those that can be served

	byPath func() map[string][]File
}

// A Dir is a directory of the site, with the files in and below it.
type Dir struct {
	Path  string // from the top of the site
	Files []File
	// StandsIn says that it only forwards, and gives way to a page that the site's own build has put there.
	StandsIn bool
}

// A Planner holds what a plan is made from.
type Planner struct {
	FS        fs.FS
	Tree      *scan.Tree
	Files     map[*scan.Recipe][]File // as [RecipeFiles] has listed them
	Exclude   []string
	URLs      site.URLs
	Redirects []site.Redirect
}

// Plan returns the plan, and logs what stands in the way of publishing it.
func (p Planner) Plan(log *finding.Log) *Plan {
	plan := &Plan{Redirects: checkRedirects(p.Tree, p.Redirects, log)}
	plan.byPath = sync.OnceValue(plan.groupByPath)
	projects := map[string]project{}
	for _, r := range p.Tree.Recipes {
		if r.HasPage() {
			plan.Dirs = append(plan.Dirs, p.recipeDirs(r)...)
			projects[r.Project] = projects[r.Project].with(r, HasHTML(p.Files[r]))
		}
	}
	shared := newShared(p, log)
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		if files := shared.beside(projects[name]); len(files) > 0 {
			plan.Dirs = append(plan.Dirs, Dir{Path: site.ProjectDir(name), Files: files})
		}
	}
	for _, r := range plan.Redirects {
		english := ForwardingDir(r.From.Dir(), r.To.Page.Dir(), p.URLs)
		// Programs follow no forwarding page.
		if snapshot, ok := Find(p.Files[r.To], layout.Snapshot); ok {
			english.Files = append(english.Files, snapshot)
		}
		plan.Dirs = append(plan.Dirs, english)
		if r.To.Japanese {
			plan.Dirs = append(plan.Dirs, ForwardingDir(r.From.JapaneseDir(), r.To.JapaneseDir(), p.URLs))
		}
	}
	return plan
}

// HasHTML reports whether a recipe's files have its page, or what the tree's build makes that from.
func HasHTML(files []File) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Name == layout.Page || f.Name == layout.PageSource })
}

// recipeDirs returns the directory of a recipe's page, and that of its translation if it has one.
func (p Planner) recipeDirs(r *scan.Recipe) []Dir {
	english := Dir{Path: r.Page.Dir(), Files: p.Files[r]}
	if !r.Japanese {
		return []Dir{english}
	}
	page, isTranslated := Find(english.Files, layout.JapanesePage)
	if !isTranslated {
		standIn := ForwardingDir(r.JapaneseDir(), english.Path, p.URLs)
		standIn.StandsIn = true
		return []Dir{english, standIn}
	}
	english.Files = slices.DeleteFunc(slices.Clone(english.Files), func(f File) bool { return f.Name == layout.JapanesePage })
	page.Name = layout.Page
	japanese := Dir{Path: r.JapaneseDir(), Files: []File{page}}
	for _, f := range english.Files {
		// A service worker rules only its own directory. The translation takes all else from the English one.
		if f.Name == "coi-serviceworker.js" || strings.HasPrefix(f.Name, "_formicarium/") {
			japanese.Files = append(japanese.Files, f)
		}
	}
	return []Dir{english, japanese}
}

func (p *Plan) groupByPath() map[string][]File {
	byPath := make(map[string][]File, len(p.Dirs))
	for _, dir := range p.Dirs {
		byPath[dir.Path] = dir.Files
	}
	return byPath
}

// Lookup returns the file that has the given path from the top of the site.
func (p *Plan) Lookup(name string) (File, bool) {
	for end := strings.LastIndexByte(name, '/'); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if f, ok := Find(p.byPath()[name[:end]], name[end+1:]); ok {
			return f, true
		}
	}
	return File{}, false
}

// Candidates returns the files that GitHub Pages would answer a path with, the first choice first.
// For the last of three, it redirects to the path with a slash.
func Candidates(name string) []string {
	if name == "" || strings.HasSuffix(name, "/") {
		return []string{name + layout.Page}
	}
	return []string{name, name + ".html", name + "/" + layout.Page}
}
