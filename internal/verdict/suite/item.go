package suite

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// An item is what gets a result: a recipe, or a page of the tree that is none.
type item struct {
	recipe *catalogue.Recipe // nil for a page
	page   string            // its directory on the site
	result Result            // as it is before the run
}

func (s *Suite) recipeItem(r *catalogue.Recipe) item {
	return item{recipe: r, result: Result{
		Slug: r.Slug, Layer: r.Layer.Number, Title: r.Title, Expected: r.Expected, IssueURL: r.IssueURL,
		Dir: r.Dir, SourceURL: s.catalogue.URLs.Source(r.Layer.Listing.Path, r.Slug),
	}}
}

// pageItem finds where the site has the page in a directory that the user has named.
func (s *Suite) pageItem(arg string) (item, error) {
	c := s.catalogue
	abs, err := filepath.EvalSymlinks(disk.Abs(c.WorkDir, arg))
	if err != nil {
		return item{}, fmt.Errorf("--page: %w", err)
	}
	source := disk.RelSlash(c.Root, abs)
	result := Result{Slug: source, Dir: source, Layer: 1, Title: "a page that is no recipe", Expected: contract.Reproduced}
	for _, l := range c.Index.Tree.Layers {
		if layout.Within(l.Listing.Real, source) {
			result.Layer = l.Number
		}
	}
	for _, dir := range c.Site.Dirs {
		for _, f := range dir.Files {
			if below, ok := strings.CutSuffix("/"+f.Name, "/"+layout.Page); ok && f.Source == source+"/"+layout.Page {
				return item{page: dir.Path + below, result: result}, nil
			}
		}
	}
	return item{}, fmt.Errorf("--page %s has no %s that the site publishes; name a directory in a recipe, or in a layer's _shared", arg, layout.Page)
}
