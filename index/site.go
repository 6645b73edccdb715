package index

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A site holds the two base URLs, without trailing slashes.
type site struct{ pages, source string }

func newSite(opts Options) (site, error) {
	repo := cmp.Or(opts.Repo, address.DefaultRepo)
	if !address.IsRepo(repo) {
		return site{}, fmt.Errorf("the repository must be OWNER/NAME, found %q", repo)
	}
	owner, name, _ := strings.Cut(repo, "/")
	pages := "https://" + owner + ".github.io"
	if !strings.EqualFold(name, owner+".github.io") {
		pages += "/" + name
	}
	pages = cmp.Or(opts.PagesURL, pages)
	source := cmp.Or(opts.SourceURL, "https://github.com/"+repo+"/tree/main")
	for _, base := range []string{pages, source} {
		if !address.IsBase(base) {
			return site{}, fmt.Errorf("a base URL must be %s, found %q", address.BaseForm, base)
		}
	}
	return site{pages: strings.TrimRight(pages, "/"), source: strings.TrimRight(source, "/")}, nil
}

func (s site) projectURL(project string) string { return s.pages + "/repro/" + project + "/" }

// pageURL returns r's page. The language is "" or, for example, "/ja".
func (s site) pageURL(language string, r *recipe.Recipe) string {
	return s.pages + language + "/repro/" + r.Project + "/" + r.Path + "/"
}

func (s site) sourceURL(r *recipe.Recipe) string {
	// A slug is safe in a URL, but the layer's directory may be called anything.
	parent, _ := path.Split(r.Dir)
	return s.source + "/" + layout.Source + "/" + url.PathEscape(path.Base(parent)) + "/" + r.Slug
}
