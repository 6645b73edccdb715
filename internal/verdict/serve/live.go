package serve

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/slug"
)

// Live serves a tree that is being edited. It keeps nothing between requests, so nothing
// can be stale. It stays quick since each request reads only the recipes that it concerns.
type Live struct {
	Open func() (*settings.Workspace, error)
	Warn func(string) // may be called by several requests at once
}

// Start listens on a port, or for 0 on any, and returns the URL of the site.
func (l Live) Start(port int) (*Server, string, error) {
	_, top, err := l.open()
	if err != nil {
		return nil, "", err
	}
	s, err := listen(port, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := l.serve(w, r); err != nil {
			showError(w, err)
		}
	})
	if err != nil {
		return nil, "", fmt.Errorf("%w; name another with --port, or 0 for any", err)
	}
	return s, s.origin + top.EscapedPath(), nil
}

// open returns the tree with its present settings, and the URL of its site.
func (l Live) open() (*settings.Workspace, *url.URL, error) {
	w, err := l.Open()
	if err != nil {
		return nil, nil, err
	}
	urls, err := w.URLs()
	if err := cmp.Or(w.NeedTree(), err); err != nil {
		return nil, nil, err
	}
	return w, urls.Pages(), nil
}

func (l Live) serve(w http.ResponseWriter, r *http.Request) error {
	tree, top, err := l.open()
	if err != nil {
		return err
	}
	name, _, isOnSite := locate(r.URL.Path, top.Path)
	if !isOnSite && (r.URL.Path == "/" || r.URL.Path+"/" == top.Path) {
		http.Redirect(w, r, top.EscapedPath(), http.StatusFound)
		return nil
	}
	isList, isIndex := isOnSite && name == "", isOnSite && strings.HasPrefix(name, site.API+"/")
	page, opts := pageOf(name), catalogue.Options{Site: true}
	if !isList && !isIndex {
		opts.Only = concerns(page, tree)
	}
	c, err := catalogue.Load(tree, opts)
	if err != nil {
		return err
	}

	switch {
	case isList:
		showList(w, c)
		return nil
	case isIndex && !c.Index.IsValid():
		return cmp.Or(c.Index.Tree.Err(), c.Index.Log.Refuse("the index cannot be built"))
	}
	if broken := brokenAt(page, c.Recipes); broken != nil {
		return cmp.Or[error](broken.Err, &finding.Refusal{Reason: broken.Slug + " cannot be served", Findings: finding.Sort(broken.Findings)})
	}
	if warning := (Site{Catalogue: c}).serve(w, r).warning; warning != "" {
		l.Warn(warning)
	}
	return nil
}

// pageOf returns the page that a path from the top of the site is in. For a shared file, its Path is that directory.
func pageOf(name string) site.Page {
	if !site.IsOfRecipes(name) {
		return site.Page{}
	}
	parts := append(strings.Split(strings.TrimPrefix(name, site.Japanese+"/"), "/"), "")
	return site.Page{Project: parts[1], Path: parts[2]}
}

// concerns returns a test for the recipes on which it depends what the site has at a page.
func concerns(page site.Page, w *settings.Workspace) func(string) bool {
	var redirectedTo string
	if i := slices.IndexFunc(w.Redirects, func(r site.Redirect) bool { return r.From == page.String() }); i >= 0 {
		redirectedTo = w.Redirects[i].Slug
	}
	return func(name string) bool {
		s, _ := slug.Parse(name, w.Overrides) // a bad name has no page
		return name == redirectedTo || s.Project != "" && s.Project == page.Project && (s.Path == page.Path || strings.HasPrefix(page.Path, "_"))
	}
}

// brokenAt returns the recipe whose page this would be if it had no fault, or nil.
func brokenAt(page site.Page, recipes []*catalogue.Recipe) *catalogue.Recipe {
	for _, r := range recipes {
		if r.Page == page && r.Project != "" && r.Fault() != nil {
			return r
		}
	}
	return nil
}
