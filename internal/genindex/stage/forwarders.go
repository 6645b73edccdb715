package stage

import (
	"io"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// chooseDirs takes the plan's directories, but for stand-ins where the site has a page of its
// own. It keeps current the forwarding pages that an earlier run has written.
func (j *Job) chooseDirs() {
	c := j.catalogue
	for _, dir := range c.Site.Dirs {
		if !dir.StandsIn || !j.hasOwnPage(dir.Path) {
			j.dirs = append(j.dirs, dir)
		}
	}
	wasStaged := j.exists(site.Repro)
	for _, r := range c.Recipes {
		if !r.HasPage() {
			continue
		}
		if wasStaged {
			j.findLeftovers(r.Page, r.Recipe)
		}
		if r.Japanese && !r.HasFile(layout.JapanesePage) && !j.hasOwnPage(r.JapaneseDir()) {
			c.Add(finding.At(r.Dir+"/"+layout.Japanese).Notef(finding.NoTranslation,
				"there is no %s, and the site has no %s/, so that URL forwards to the English page; have the build make one", layout.JapanesePage, r.JapaneseDir()))
		}
	}
	for _, r := range c.Site.Redirects {
		j.findLeftovers(r.From, r.To)
	}
}

// findLeftovers looks at a page that is now the recipe's, or leads to it, and may once have led elsewhere.
func (j *Job) findLeftovers(page site.Page, r *scan.Recipe) {
	if !r.Japanese && j.hasForwarder(page.JapaneseDir()) {
		j.dirs = append(j.dirs, publish.ForwardingDir(page.JapaneseDir(), r.Page.Dir(), j.catalogue.URLs))
	}
	for _, name := range []string{layout.Page, layout.Snapshot} {
		name = page.Dir() + "/" + name
		if _, isPlanned := j.catalogue.Site.Lookup(name); !isPlanned && j.exists(name) && j.hasForwarder(page.Dir()) {
			j.leftovers[name] = true
		}
	}
}

func (j *Job) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(j.top, name))
	return err == nil
}

func (j *Job) hasOwnPage(dir string) bool {
	return j.exists(dir+"/"+layout.Page) && !j.hasForwarder(dir)
}

func (j *Job) hasForwarder(dir string) bool {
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
	return publish.IsForwarder(start)
}
