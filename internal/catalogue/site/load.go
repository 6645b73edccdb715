package site

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// Load is [catalogue.Load], and then plans the site. What stands in the way of publishing is added to the catalogue.
func Load(w *settings.Workspace, only func(slug string) bool) (*Plan, error) {
	if err := w.NeedTree(); err != nil {
		return nil, err
	}
	include, err := newInclude(w.Include)
	if err != nil {
		return nil, err
	}
	git, err := openIgnorer(w)
	if err != nil {
		return nil, err
	}
	defer git.Close()
	c, err := loadWhileGitLists(w, only, git)
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Catalogue: c, whyLeftOut: map[string]string{}, listings: map[*recipe.Recipe]*listing{},
		byPage: map[string]*recipe.Recipe{}, byPath: map[string][]File{},
	}
	p.privacy = privacy{git: git, fsys: w.FS, include: include, byName: p.whyNeverPublished, homes: homesOf(c)}
	if err := p.addRecipes(); err != nil {
		return nil, err
	}
	if err := p.addShared(); err != nil {
		return nil, err
	}
	p.addRedirects()
	return p, nil
}

// loadWhileGitLists has Git list all sources at once, unless only a few recipes are wanted.
func loadWhileGitLists(w *settings.Workspace, only func(string) bool, git ignorer) (*catalogue.Catalogue, error) {
	var listing sync.WaitGroup
	var gitErr error
	if only == nil {
		listing.Go(func() { _, gitErr = git.Ignores(layout.Source, true) })
	}
	c, err := catalogue.Load(w, only)
	listing.Wait()
	if err != nil {
		return nil, err
	}
	return c, gitErr
}

func homesOf(c *catalogue.Catalogue) map[string]bool {
	homes := map[string]bool{}
	for _, l := range c.Layers {
		homes[l.Real] = true
	}
	for _, r := range c.Recipes {
		homes[r.Files.Real] = true
	}
	return homes
}

// addRecipes lists the recipes on all cores, and adds them in their order. Its error is Git's.
func (p *Plan) addRecipes() error {
	for _, r := range p.Recipes {
		p.listings[r] = new(listing)
		if !r.Pending && r.Preview == nil {
			p.byPage[r.PageDir()] = r
		}
	}
	var gitErr atomic.Pointer[error]
	p.Inspect(func(r *recipe.Recipe, log *finding.Log) {
		if r.IsListed() && gitErr.Load() == nil {
			if err := p.listRecipe(r, log); err != nil {
				gitErr.Store(&err)
			}
		}
	})
	if err := gitErr.Load(); err != nil {
		return *err
	}
	for _, r := range p.Recipes {
		if p.IsPublished(r) {
			p.addRecipe(r)
			p.noteLeftOut(p.listings[r].leftOut)
		}
	}
	return nil
}

func (p *Plan) listRecipe(r *recipe.Recipe, log *finding.Log) error {
	rule, err := p.ignoresWhole(r)
	if err != nil {
		return err
	}
	if rule != "" {
		p.listings[r].ignoredBy = rule
		log.Add(finding.At(r.Dir).Warnf(finding.IgnoredRecipe,
			"it is in the index, but is neither staged nor pushed, since %s", rule).
			WithCure("add it to Git, or exclude it"))
		return nil
	}
	if r.HasPage() {
		*p.listings[r], err = p.list(r.Files.Dir, log)
		return err
	}
	// A preview has no directory on the site, but its project's page shows what its README and JSON files say.
	listed, err := p.list(r.Files.Dir, new(finding.Log))
	p.listings[r].files = slices.DeleteFunc(listed.files, func(f File) bool { return !layout.IsRecord(f.Name) })
	return err
}

// ignoresWhole returns a rule if Git ignores every file that makes a directory a recipe.
func (p *Plan) ignoresWhole(r *recipe.Recipe) (rule string, err error) {
	if rule, err := p.privacy.git.Ignores(r.Files.Real, true); rule != "" || err != nil {
		return rule, err
	}
	for _, name := range []string{layout.Metadata, layout.Preview, r.Files.Readme} {
		if !r.Files.Has(name) {
			continue
		}
		if rule, err = p.privacy.git.Ignores(r.Files.Real+"/"+name, false); rule == "" {
			break
		}
	}
	return rule, err
}

func (p *Plan) noteLeftOut(leftOut map[string]string) {
	for name, why := range leftOut {
		p.whyLeftOut[name] = why
		p.LeftOut = append(p.LeftOut, finding.At(name).Notef(finding.LeftOut, "left out, since %s", why))
	}
}
