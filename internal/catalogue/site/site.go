// Package site says where things are published.
package site

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// Directories at the top of the site.
const (
	Repro    = "repro" // all projects and their recipes
	Japanese = "ja"    // the translations, laid out as the site itself is
	API      = "api"   // the index
)

// A Page is the place of a recipe on the site.
type Page struct{ Project, Path string }

// String returns the page as users write it: project/path.
func (p Page) String() string { return p.Project + "/" + p.Path }

// Dir returns the page's directory, from the top of the site.
func (p Page) Dir() string { return ProjectDir(p.Project) + "/" + p.Path }

// JapaneseDir returns the directory of the page's translation, from the top of the site.
func (p Page) JapaneseDir() string { return Japanese + "/" + p.Dir() }

// ParsePage reads project/path, and reports whether both are plain names.
func ParsePage(s string) (Page, bool) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	isPlain := func(name string) bool {
		return name != "" && name[0] != '.' && name[0] != '_' && strings.Trim(name, plain) == ""
	}
	project, path, _ := strings.Cut(s, "/")
	return Page{project, path}, isPlain(project) && isPlain(path)
}

// Split returns the base of the site that a page's or a snapshot's URL is on,
// and the page's path below /repro/.
func Split(link string) (base, page string) {
	link = strings.TrimSuffix(strings.TrimSuffix(link, "/"+layout.Snapshot), "/")
	const marker = "/" + Repro + "/"
	// The base, the project and the page may each be called "repro" too.
	if parts := strings.Split(link, "/"); len(parts) > 3 && parts[len(parts)-3] == Repro {
		return strings.Join(parts[:len(parts)-3], "/"), strings.Join(parts[len(parts)-2:], "/")
	}
	if base, page, ok := strings.Cut(link, marker); ok {
		return base, page
	}
	return "", link
}

// A Redirect is an old page's way to a recipe, as the settings give it.
type Redirect struct {
	From, Slug string
	At         finding.Place
}

// IsOfRecipes reports whether a path from the top of the site is among the recipes or their translations.
func IsOfRecipes(name string) bool {
	return strings.HasPrefix(strings.TrimPrefix(name, Japanese+"/"), Repro+"/")
}

// ProjectDir returns the directory of a project's pages, from the top of the site.
func ProjectDir(project string) string { return Repro + "/" + project }

// URLs builds the addresses of a site and of its sources.
type URLs struct {
	repo          string
	pages, source string // without trailing slashes
}

// New returns the URLs for a GitHub repository. Either base URL, if it is not
// empty, replaces the one that the repository gives.
func New(repo, pagesURL, sourceURL string) (URLs, error) {
	repo = cmp.Or(repo, address.DefaultRepo)
	if !address.IsRepo(repo) {
		return URLs{}, fmt.Errorf("the repository must be OWNER/NAME, found %q", repo)
	}
	owner, name, _ := strings.Cut(repo, "/")
	pages := "https://" + owner + ".github.io"
	if !strings.EqualFold(name, owner+".github.io") {
		pages += "/" + name
	}
	pages = cmp.Or(pagesURL, pages)
	source := cmp.Or(sourceURL, "https://github.com/"+repo+"/tree/main")
	for _, base := range []string{pages, source} {
		if !address.IsBase(base) {
			return URLs{}, fmt.Errorf("a base URL must be %s, found %q", address.BaseForm, base)
		}
	}
	return URLs{repo: repo, pages: strings.TrimRight(pages, "/"), source: strings.TrimRight(source, "/")}, nil
}

// Repo returns the GitHub repository, as owner/name.
func (u URLs) Repo() string { return u.repo }

// Pages returns the URL of the top of the site, with a slash at its end.
func (u URLs) Pages() *url.URL {
	pages, _ := url.Parse(u.pages + "/") // New has checked it
	return pages
}

// Project returns the URL of a project's list of recipes.
func (u URLs) Project(project string) string { return u.pages + "/" + ProjectDir(project) + "/" }

// Page returns the URL of a recipe's page.
func (u URLs) Page(p Page) string { return u.pages + "/" + p.Dir() + "/" }

// Japanese returns the URL of a recipe's Japanese page.
func (u URLs) Japanese(p Page) string { return u.pages + "/" + p.JapaneseDir() + "/" }

// Snapshot returns the URL of a recipe's verdict.json.
func (u URLs) Snapshot(p Page) string { return u.Page(p) + layout.Snapshot }

// Source returns the URL of a recipe's directory, given that of its layer.
func (u URLs) Source(layerDir, slug string) string {
	// A slug is safe in a URL, but the layer's directory may be called anything.
	return u.source + "/" + layout.Source + "/" + url.PathEscape(path.Base(layerDir)) + "/" + slug
}
