package stage

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

// checkPages finds the URLs of the index, and those in its pages, that the site will not serve.
func (j *Job) checkPages() (err error) {
	c := j.catalogue
	top := c.URLs.Pages()
	logs := make([]finding.Log, len(c.Recipes))
	parallel.For(len(logs), func(i int) {
		r := c.Recipes[i]
		if !r.HasPage() {
			return
		}
		j.checkURLs(r, &logs[i])
		j.checkReferences(r, top, r.Page.Dir(), layout.Page, &logs[i])
		if r.Japanese {
			j.checkReferences(r, top, r.JapaneseDir(), layout.JapanesePage, &logs[i])
		}
		logs[i].Abridge()
	})
	for _, log := range logs {
		c.Add(log.Findings...)
		err = cmp.Or(err, log.Err)
	}
	return err
}

// willServe reports whether the plan or the built site answers a path.
func (j *Job) willServe(name string) bool {
	return slices.ContainsFunc(publish.Candidates(name), func(name string) bool {
		if _, ok := j.catalogue.Site.Lookup(name); ok {
			return true
		}
		info, err := os.Stat(filepath.Join(j.top, name))
		return err == nil && !info.IsDir() && !j.leftovers[name] && filepath.IsLocal(name)
	})
}

func (j *Job) checkURLs(r *catalogue.Recipe, log *finding.Log) {
	at, dir := finding.At(r.Dir), r.Page.Dir()+"/"
	if !j.willServe(dir) {
		cure := "add the page"
		if r.HasFile(layout.PageSource) {
			cure = "the tree needs building"
		}
		log.Add(at.Warnf(finding.DeadURL, "no %s stands behind its page_url, …/%s; %s", layout.Page, dir, cure))
	}
	if r.Layer.Number > 1 && !j.willServe(dir+layout.Snapshot) {
		cure := `make one with "verdict publish" before staging`
		if r.Layer.Number == 3 {
			cure = `make one with "verdict run --replay --write-snapshots", and commit it`
		}
		log.Add(at.Warnf(finding.DeadURL, "no %s stands behind its verdict_url; %s", layout.Snapshot, cure))
	}
}

// checkReferences checks the recipe's file called name, which is the page of the site's directory dir.
func (j *Job) checkReferences(r *catalogue.Recipe, top *url.URL, dir, name string, log *finding.Log) {
	f, ok := publish.Find(r.Files, name)
	if !ok {
		return
	}
	page, err := tree.ReadResolved(j.catalogue.FS, f.Source, document.MaxSource)
	if _, tooLarge := errors.AsType[finding.Finding](err); tooLarge || !log.OK(err) {
		return // a page that is too large to be checked is published as it is
	}
	file := document.TextFile(r.Dir+"/"+name, page)
	for _, ref := range webpage.References(file.Text(), top.JoinPath(dir+"/")) {
		if why := j.whyDead(ref.URL, top); why != "" {
			log.Add(file.AtOffset(ref.Offset).Warnf(finding.DeadReference, "%s will not be served: %s", finding.Quote(ref.Written), why))
		}
	}
}

// whyDead returns "" for a URL that will be served, or is not among the recipes' own.
func (j *Job) whyDead(u, top *url.URL) string {
	if !strings.EqualFold(u.Host, top.Host) {
		return ""
	}
	name, isOnSite := strings.CutPrefix(u.Path, top.Path)
	switch {
	case !isOnSite && site.IsOfRecipes(strings.TrimPrefix(u.Path, "/")):
		return "the site is under " + top.Path + "; make the reference relative"
	case !isOnSite || !site.IsOfRecipes(name) || j.willServe(name):
		return ""
	}
	if source := publish.TypeScriptOf(name); source != "" && j.willServe(source) {
		return "there is only " + path.Base(source) + ", so the tree needs building"
	}
	return "the site has no " + name + "; add the file, or mend the reference"
}
