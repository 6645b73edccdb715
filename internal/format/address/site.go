package address

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// A Site says where a tree is published.
type Site struct {
	Repo          string // on GitHub, as owner/name
	Pages, Source string // the base URLs, each with a slash at its end
}

// NewSite returns that of a GitHub repository. Either base URL, if it is not
// empty, replaces the one that the repository gives.
func NewSite(repo, pagesURL, sourceURL string) (Site, error) {
	repo = cmp.Or(repo, DefaultRepo)
	if !IsRepo(repo) {
		return Site{}, fmt.Errorf("the repository must be OWNER/NAME, found %q", repo)
	}
	owner, name, _ := strings.Cut(repo, "/")
	pages := "https://" + owner + ".github.io"
	if !strings.EqualFold(name, owner+".github.io") {
		pages += "/" + name
	}
	pages = cmp.Or(pagesURL, pages)
	source := cmp.Or(sourceURL, "https://github.com/"+repo+"/tree/main")
	for _, base := range []string{pages, source} {
		if !IsBase(base) {
			return Site{}, fmt.Errorf("a base URL must be %s, found %q", BaseForm, base)
		}
	}
	return Site{repo, strings.TrimRight(pages, "/") + "/", strings.TrimRight(source, "/") + "/"}, nil
}

// Top returns Pages, parsed.
func (s Site) Top() *url.URL {
	top, _ := url.Parse(s.Pages) // NewSite has checked it
	return top
}

// SourceOf returns the URL of a recipe's directory, given from the root.
func (s Site) SourceOf(dir string) string {
	// A slug is safe in a URL, but the layer's directory may be called anything.
	return s.Source + layout.Source + "/" + url.PathEscape(path.Base(path.Dir(dir))) + "/" + path.Base(dir)
}
