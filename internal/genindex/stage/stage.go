// Package stage lays a catalogue out in a built site, and keeps a record of what it has put there.
package stage

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/pages"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Request says where to lay the recipes out.
type Request struct {
	Dir         string // the built site
	ListLeftOut bool
	IsWholeSite bool         // it also gets the index, a home page and a page for each project
	Progress    func(string) // may be nil
}

// A job is what has to be done to a built site. Its paths start at the top of that.
type job struct {
	*site.Plan
	top  string     // absolute and link-free
	dirs []site.Dir // to write

	claims    map[string][]string // the sums of what earlier runs may have written, by path
	journals  []string            // the files of those runs that have not finished
	unplanned map[string][]string // the claims that dirs no longer has
	leftovers map[string]bool     // those of them that are still as they were written
}

// Run lays the recipes out in the built site, where the index says they are.
func (q Request) Run(w *settings.Workspace) (finding.Result, error) {
	plan, err := site.Load(w, nil)
	if err != nil {
		return finding.Result{}, err
	}
	j := &job{Plan: plan}
	if err := j.open(disk.Abs(w.WorkDir, q.Dir)); err != nil {
		return finding.Result{}, err
	}
	j.takeRecipes()
	if q.IsWholeSite {
		if err := j.takeRestOfSite(); err != nil {
			return finding.Result{}, err
		}
	}
	j.findLeftovers()
	j.check()
	if q.ListLeftOut {
		plan.Add(plan.LeftOut...)
	}
	err = j.makeRoom()
	result := plan.Conclude("nothing was copied")
	if err != nil || result.Failed {
		return result, err
	}
	counts, err := j.write(q.Progress)
	result.Summary = j.summary(counts)
	return result, err
}

// makeRoom changes nothing if the run is going to fail.
func (j *job) makeRoom() error {
	if err := j.FirstErr(j.Recipes); err != nil || finding.Fails(j.Findings, j.IsStrict()) {
		return err
	}
	if err := j.removeLeftovers(); err != nil { // first, since one may be in the way
		return err
	}
	return j.checkRoom()
}

func (j *job) summary(c counts) string {
	recipes := 0
	for _, r := range j.Recipes {
		if j.IsPublished(r) {
			recipes++
		}
	}
	summary := fmt.Sprintf("staged %s in %s; %s written, %d current, %d removed",
		finding.Count(recipes, "recipe"), j.Show(j.top), finding.Count(c.written, "file"), c.current, len(j.leftovers))
	if leftOut := len(finding.Sort(j.LeftOut)); leftOut > 0 {
		summary += fmt.Sprintf(", %d left out (see --list-left-out)", leftOut)
	}
	return summary
}

// takeRecipes takes the plan's directories. Those that stand in for a translation are worth a note.
func (j *job) takeRecipes() {
	for _, dir := range j.Dirs {
		if j.givesWay(dir) {
			continue
		}
		j.dirs = append(j.dirs, dir)
		if dir.StandsIn {
			r := j.RecipeAt(strings.TrimPrefix(dir.Path, layout.Translations))
			j.Add(finding.At(r.Dir+"/"+layout.Japanese).Notef(finding.NoTranslation,
				"there is no %s, and the site has no %s, so that URL forwards to the English page",
				layout.JapanesePage, dir.Path).
				WithCure("have the build make one"))
		}
	}
}

// takeRestOfSite takes the index, the home page and the projects' pages.
func (j *job) takeRestOfSite() error {
	public, err := j.Public()
	if err != nil {
		return err
	}
	if public != j.Plan && filepath.Join(j.top, layout.SiteAPI) == j.OutDir() {
		return finding.Failure{
			Cause: "the site's index leaves out what is private, and would replace the one in " + j.Show(j.OutDir()),
			Cure:  "build the site in another directory",
		}
	}
	j.dirs = slices.Concat(j.dirs, []site.Dir{public.API()}, slices.DeleteFunc(pages.ForSite(public), j.givesWay))
	j.Findings = public.Findings
	j.Err = cmp.Or(j.Err, public.FirstErr(public.Recipes))
	return nil
}

// givesWay reports whether a directory is a page that only stands in, and something else has put its own there.
func (j *job) givesWay(dir site.Dir) bool {
	page := dir.Path + layout.Page
	if !dir.StandsIn || !disk.Exists(j.top, page) || j.owns(page) {
		return false
	}
	sum, _ := dir.Files[0].Sum(nil) // it is in memory
	return j.sumInSite(page) != sum
}

// check finds the URLs of the index, and those in its pages, that the site will not serve.
func (j *job) check() {
	c := &site.Checker{Plan: j.Plan, BuiltSiteHas: func(name string) bool {
		info, err := os.Stat(filepath.Join(j.top, name))
		return err == nil && !info.IsDir() && !j.leftovers[name] && filepath.IsLocal(name)
	}}
	j.CheckPointers()
	j.Inspect(func(r *recipe.Recipe, log *finding.Log) {
		if j.IsPublished(r) {
			c.CheckURLs(r, log)
			c.CheckPages(r, log)
		}
	})
}

// open reads the record of the site at dir, unless staging would write into the tree's layers.
func (j *job) open(dir string) error {
	top, err := disk.Real(dir)
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	target, err := disk.Real(filepath.Join(dir, layout.Repro))
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	inside := func(l *recipe.Layer) bool { return disk.Within(filepath.Join(j.Root, l.Real), target) }
	if slices.ContainsFunc(j.Layers, inside) || layout.SlugOf(disk.RelSlash(j.Root, target)) != "" {
		return fmt.Errorf(
			"%s is inside a layer, so its files would become recipes; name the built site, such as docs/doc_build", dir)
	}
	j.top = top
	return j.readClaims()
}
