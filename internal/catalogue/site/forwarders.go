package site

import (
	"io"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// chooseDirs takes the plan's directories, but for stand-ins where the site has a page of its
// own. It keeps current the forwarding pages that an earlier run has written.
func (j *job) chooseDirs() {
	c := j.Plan
	for _, dir := range c.Dirs {
		if !dir.StandsIn || !j.hasOwnPage(dir.Path) {
			j.dirs = append(j.dirs, dir)
		}
	}
	wasStaged := j.exists(layout.Repro)
	for _, r := range c.Recipes {
		if !r.HasPage() {
			continue
		}
		if wasStaged {
			j.findLeftovers(r.PageDir(), r)
		}
		if r.Japanese && !j.Has(r, layout.JapanesePage) && !j.hasOwnPage(layout.Translations+r.PageDir()) {
			c.Add(finding.At(r.Dir+"/"+layout.Japanese).Notef(finding.NoTranslation,
				"there is no %s, and the site has no %s, so that URL forwards to the English page; have the build make one", layout.JapanesePage, layout.Translations+r.PageDir()))
		}
	}
	for _, r := range c.Redirects {
		j.findLeftovers(r.From, r.To)
	}
}

// findLeftovers looks at a page that is now the recipe's, or leads to it, and may once have led elsewhere.
func (j *job) findLeftovers(page string, r *recipe.Recipe) {
	if !r.Japanese && j.hasForwarder(layout.Translations+page) {
		j.dirs = append(j.dirs, j.forward(layout.Translations+page, r.PageDir()))
	}
	for _, name := range []string{layout.Page, layout.Snapshot} {
		name = page + name
		if _, isPlanned := j.Lookup(name); !isPlanned && j.exists(name) && j.hasForwarder(page) {
			j.leftovers[name] = true
		}
	}
}

func (j *job) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(j.top, name))
	return err == nil
}

func (j *job) hasOwnPage(dir string) bool {
	return j.exists(dir+layout.Page) && !j.hasForwarder(dir)
}

func (j *job) hasForwarder(dir string) bool {
	name := filepath.Join(j.top, dir, layout.Page)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 256)) // what cannot be read is not ours
	return IsForwarder(start)
}
