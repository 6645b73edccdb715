package site

import (
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Checker finds what would be dead on the site. It is safe for concurrent use.
type Checker struct {
	*Plan
	// BuiltSiteHas, before a build, is nil. What a build may make is then taken to be there.
	BuiltSiteHas func(name string) bool
	imports      sync.Map // those of each module that has been read, by its source
}

// CheckURLs logs those of a recipe's entry that no file stands behind.
func (c *Checker) CheckURLs(r *recipe.Recipe, log *finding.Log) {
	at := finding.At(r.Dir)
	dir := r.PageDir()
	isBuilt := c.BuiltSiteHas != nil
	if !c.willServe(dir) && (isBuilt || !c.HasHTML(r)) {
		cure := "add the page"
		if missing := c.Explain(dir); missing.IsPrivate {
			cure = missing.Error()
		} else if c.HasHTML(r) {
			cure = "the tree needs building"
		}
		log.Add(at.Warnf(finding.DeadURL, "no %s stands behind its page_url, …/%s", layout.Page, dir).
			WithCure("%s", cure))
	}
	if r.Layer == 1 || c.willServe(dir+layout.Snapshot) {
		return
	}
	noSnapshot := at.Warnf(finding.DeadURL, "no %s stands behind its verdict_url", layout.Snapshot)
	if r.Layer == 3 {
		log.Add(noSnapshot.WithCure(`make one with "verdict run --replay --write-snapshots", and commit it`))
	} else if isBuilt {
		log.Add(noSnapshot.WithCure(`make one first, with "verdict run %s --write-snapshots"`, r.Slug))
	}
}

// CheckPages logs the references that would be dead in a recipe's pages, and in the modules that they load.
func (c *Checker) CheckPages(r *recipe.Recipe, log *finding.Log) {
	english := layout.Page
	if c.BuiltSiteHas == nil && c.Has(r, layout.PageSource) {
		english = layout.PageSource
	}
	pages := map[string]string{english: r.PageDir()}
	if r.Japanese && english == layout.Page {
		pages[layout.JapanesePage] = layout.Translations + r.PageDir()
	}
	for name, dir := range pages {
		if f, ok := Find(c.FilesOf(r), name); ok {
			page := c.read(f, log)
			references := withinLimit(webpage.References(page, c.URLs.Top().JoinPath(dir)), f, log)
			c.follow(r, references, map[string]bool{}, log)
		}
	}
}

// read takes a file that is too large to be checked for an empty one, so that it is published as it is.
func (c *Checker) read(f File, log *finding.Log) *document.File {
	data, err := tree.ReadResolved(c.FS, f.Source, document.MaxChecked)
	if document.IsTooLarge(err) {
		log.Add(NotChecked(f.Source))
	} else {
		log.OK(err)
	}
	return document.TextFile(f.Source, data)
}

// NotChecked returns the note for a page, a script or a README that is past its limit.
func NotChecked(path string) finding.Finding {
	return finding.At(path).Notef(finding.NotChecked,
		"it is not checked, since it is larger than the limit of %v", document.MaxChecked)
}

// withinLimit returns as many of a file's references as are checked.
func withinLimit(references []webpage.Reference, f File, log *finding.Log) []webpage.Reference {
	if len(references) <= webpage.MaxReferences {
		return references
	}
	log.Add(finding.At(f.Source).Notef(finding.NotChecked,
		"only its first %d references are checked", webpage.MaxReferences))
	return references[:webpage.MaxReferences]
}

func (c *Checker) follow(r *recipe.Recipe, references []webpage.Reference, seen map[string]bool, log *finding.Log) {
	top := c.URLs.Top()
	for _, ref := range references {
		if !strings.EqualFold(ref.URL.Host, top.Host) || c.BuiltSiteHas == nil && strings.Contains(ref.Written, "{{") {
			continue
		}
		name, isOnSite := strings.CutPrefix(ref.URL.Path, top.Path)
		why, isDead := c.ExplainOffSite(ref.URL.Path)
		if isOnSite && layout.IsOfRecipes(name) && !c.willServe(name) {
			missing := c.Explain(name)
			why = missing.Failure
			isDead = c.BuiltSiteHas != nil || !missing.MayBeBuilt
		}
		if isDead {
			log.Add(ref.At.Warnf(finding.DeadReference, "%s will not be served: %s", finding.Quote(ref.Written),
				why.Cause).WithCure("%s", why.Cure).About(r.Slug))
		} else if f, ok := c.Lookup(name); ok && ref.IsModule && !seen[name] {
			seen[name] = true
			c.follow(r, webpage.Resolve(c.importsOf(f, log), ref.URL), seen, log)
		}
	}
}

// importsOf parses a module once, however many pages share it.
func (c *Checker) importsOf(f File, log *finding.Log) []webpage.Reference {
	imports, ok := c.imports.Load(f.Source)
	if !ok && f.Source != "" {
		imports = withinLimit(webpage.Imports(c.read(f, log)), f, log)
		c.imports.Store(f.Source, imports)
	}
	references, _ := imports.([]webpage.Reference) // a file that the tree does not have imports nothing
	return references
}

// willServe reports whether the plan or the built site answers a path.
func (c *Checker) willServe(name string) bool {
	return slices.ContainsFunc(Candidates(name), func(name string) bool {
		_, isPlanned := c.Lookup(name)
		return isPlanned || c.BuiltSiteHas != nil && c.BuiltSiteHas(name)
	})
}

// CheckPointers adds a warning for each file of the plan that Git LFS has left as a pointer.
func (p *Plan) CheckPointers() {
	sources := map[string]bool{}
	for _, dir := range p.Dirs {
		for _, f := range dir.Files {
			sources[f.Source] = true
		}
	}
	delete(sources, "")
	names := slices.Collect(maps.Keys(sources))
	for i, isPointer := range iter.Map(names, p.isPointer) {
		if isPointer {
			p.Add(finding.At(names[i]).Warnf(finding.LFSPointer, "this is a Git LFS pointer, and not the file").
				WithCure(`run "git lfs pull", or check out with "lfs: true"`))
		}
	}
}

func (p *Plan) isPointer(source *string) bool {
	const start = "version https://git-lfs.github.com/spec/v1"
	f, err := p.FS.Open(*source)
	if err != nil {
		return false // copying it says why
	}
	defer f.Close()
	found := make([]byte, len(start))
	_, _ = io.ReadFull(f, found) // a shorter file is none
	return string(found) == start
}
