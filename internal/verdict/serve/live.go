package serve

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/pages"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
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
	if err := w.NeedTree(); err != nil {
		return nil, nil, err
	}
	urls, err := w.URLs()
	if err != nil {
		return nil, nil, err
	}
	return w, urls.Top(), nil
}

func (l Live) serve(w http.ResponseWriter, r *http.Request) error {
	tree, top, err := l.open()
	if err != nil {
		return err
	}
	name, isOnSite := strings.CutPrefix(r.URL.Path, top.Path)
	if !isOnSite && (r.URL.Path == "/" || r.URL.Path+"/" == top.Path) {
		http.Redirect(w, r, top.EscapedPath(), http.StatusFound)
		return nil
	}
	ownDir, isOwnPage := ownPageAt(name)
	isIndex := strings.HasPrefix(name, layout.SiteAPI)
	page := pageOf(name)
	var c *site.Plan
	if isOwnPage || isIndex {
		c, err = loadPublic(tree)
	} else {
		c, err = site.Load(tree, concerns(page, tree))
	}
	if err != nil {
		return err
	}
	served := Site{Plan: c}
	switch {
	case isOwnPage:
		c.Inspect((&site.Checker{Plan: c}).CheckPages)
		if draft := pages.Draft(c, ownDir); draft != nil {
			served.Added = map[string][]byte{ownDir + layout.Page: draft}
		}
	case isIndex:
		log := finding.Log{Findings: c.Index.Findings, Err: c.FirstErr(c.Recipes)}
		if err := log.Refuse("the index cannot be built"); err != nil {
			return err
		}
	}
	for _, r := range c.Recipes {
		if r.PageDir() != page {
			continue
		}
		if r.Err != nil {
			return r.Err
		}
		if c.Fault(r) != nil {
			return &finding.Refusal{Reason: r.Slug + " cannot be served", Findings: c.FindingsOf(r)}
		}
	}
	served.serve(w, r, func(a answer) {
		if a.warning != "" {
			l.Warn(a.warning)
		}
	})
	return nil
}

func loadPublic(w *settings.Workspace) (*site.Plan, error) {
	plan, err := site.Load(w, nil)
	if err != nil {
		return nil, err
	}
	return plan.Public()
}

var projectPage = regexp.MustCompile(`^(` + layout.Repro + `[^/]+)(?:/|/index\.html)?$`)

// ownPageAt returns the directory of the home page or of a project's page, if a path asks for that.
func ownPageAt(name string) (dir string, ok bool) {
	if m := projectPage.FindStringSubmatch(name); m != nil {
		return m[1] + "/", true
	}
	return "", name == "" || name == layout.Page
}

func showError(w http.ResponseWriter, err error) {
	var findings []finding.Finding
	if refusal, ok := errors.AsType[*finding.Refusal](err); ok {
		findings = refusal.Findings
	}
	w.Header().Set("Content-Type", types[".html"])
	w.WriteHeader(http.StatusInternalServerError)
	_, _ = w.Write(pages.Problem(err.Error(), findings)) // the browser may have gone
}

// pageOf returns the English page's directory that a path from the top of the site is in, or a shared directory.
func pageOf(name string) string {
	parts := append(strings.Split(strings.TrimPrefix(name, layout.Translations), "/"), "", "")
	return strings.Join(parts[:3], "/") + "/"
}

// concerns returns a test for the recipes on which it depends what the site has at a page.
func concerns(page string, w *settings.Workspace) func(string) bool {
	var redirectedTo string
	for _, r := range w.Redirects {
		if layout.Repro+r.From+"/" == page {
			redirectedTo = r.Slug
		}
	}
	return func(name string) bool {
		s, _ := slug.Parse(name, w.Overrides) // a bad name has no page
		below, isOfProject := strings.CutPrefix(page, layout.Repro+s.Project+"/")
		return name == redirectedTo || s.Project != "" && isOfProject &&
			(below == s.Path+"/" || strings.HasPrefix(below, "_"))
	}
}
