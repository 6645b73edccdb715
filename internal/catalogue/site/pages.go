package site

import (
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
	"github.com/vivarium-tools/genindex/recipe"
)

// checkPages finds the URLs of the index, and those in its pages, that the site will not serve.
func (j *job) checkPages(r *recipe.Recipe, log *finding.Log) {
	if !r.HasPage() {
		return
	}
	j.checkURLs(r, log)
	j.checkReferences(r, r.PageDir(), layout.Page, log)
	if r.Japanese {
		j.checkReferences(r, layout.Translations+r.PageDir(), layout.JapanesePage, log)
	}
}

// willServe reports whether the plan or the built site answers a path.
func (j *job) willServe(name string) bool {
	return slices.ContainsFunc(Candidates(name), func(name string) bool {
		if _, ok := j.Lookup(name); ok {
			return true
		}
		info, err := os.Stat(filepath.Join(j.top, name))
		return err == nil && !info.IsDir() && !j.leftovers[name] && filepath.IsLocal(name)
	})
}

func (j *job) checkURLs(r *recipe.Recipe, log *finding.Log) {
	at, dir := finding.At(r.Dir), r.PageDir()
	if !j.willServe(dir) {
		cure := "add the page"
		if j.Has(r, layout.PageSource) {
			cure = "the tree needs building"
		}
		log.Add(at.Warnf(finding.DeadURL, "no %s stands behind its page_url, …/%s; %s", layout.Page, dir, cure))
	}
	if r.Layer > 1 && !j.willServe(dir+layout.Snapshot) {
		cure := `make one with "verdict publish" before staging`
		if r.Layer == 3 {
			cure = `make one with "verdict run --replay --write-snapshots", and commit it`
		}
		log.Add(at.Warnf(finding.DeadURL, "no %s stands behind its verdict_url; %s", layout.Snapshot, cure))
	}
}

// checkReferences checks the recipe's file called name, which is the page of the site's directory dir.
func (j *job) checkReferences(r *recipe.Recipe, dir, name string, log *finding.Log) {
	f, ok := Find(j.FilesOf(r), name)
	if !ok {
		return
	}
	page, err := tree.ReadResolved(j.FS, f.Source, document.MaxSource)
	if _, tooLarge := errors.AsType[finding.Finding](err); tooLarge || !log.OK(err) {
		return // a page that is too large to be checked is published as it is
	}
	file, top := document.TextFile(r.Dir+"/"+name, page), j.URLs.Top()
	for _, ref := range webpage.References(file.Text(), top.JoinPath(dir)) {
		if why := j.whyDead(ref.URL, top); why != "" {
			log.Add(file.AtOffset(ref.Offset).Warnf(finding.DeadReference, "%s will not be served: %s", finding.Quote(ref.Written), why))
		}
	}
}

// whyDead returns "" for a URL that will be served, or is not among the recipes' own.
func (j *job) whyDead(u, top *url.URL) string {
	if !strings.EqualFold(u.Host, top.Host) {
		return ""
	}
	name, isOnSite := strings.CutPrefix(u.Path, top.Path)
	switch {
	case !isOnSite && layout.IsOfRecipes(strings.TrimPrefix(u.Path, "/")):
		return "the site is under " + top.Path + "; make the reference relative"
	case !isOnSite || !layout.IsOfRecipes(name) || j.willServe(name):
		return ""
	}
	if source := TypeScriptOf(name); source != "" && j.willServe(source) {
		return "there is only " + path.Base(source) + ", so the tree needs building"
	}
	return "the site has no " + name + "; add the file, or mend the reference"
}
