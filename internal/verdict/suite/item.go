package suite

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
)

// An item is what gets a result: a recipe, or a page of the tree that is none.
type item struct {
	recipe *recipe.Recipe // nil for a page
	page   string         // its directory on the site
	trial  trial
	result Result // as it is before the run
}

func (s *Suite) recipeItem(r *recipe.Recipe) item {
	return item{recipe: r, result: Result{
		Slug: r.Slug, Layer: r.Layer, Title: r.Title, Expected: target.Expected(r.ExpectedVerdict),
		IssueURL: r.Files.Roundtrip.Lookup(document.String, "upstream_issue").Text,
		Dir:      r.Dir, SourceURL: s.plan.URLs.SourceOf(r.Dir),
	}}
}

// pageItem finds where the site has the page in a directory that the user has named.
func (s *Suite) pageItem(arg string) (item, error) {
	c := s.plan
	abs, err := filepath.EvalSymlinks(disk.Abs(c.WorkDir, arg))
	if err != nil {
		return item{}, fmt.Errorf("--page: %w", err)
	}
	source := disk.RelSlash(c.Root, abs)
	result := Result{
		Slug: source, Dir: source, Layer: 1, Title: "a page that is no recipe", Expected: contract.Reproduced,
	}
	if l, _ := c.LayerOf(source); l != nil {
		result.Layer = l.Number
	}
	for _, dir := range c.Dirs {
		for _, f := range dir.Files {
			if below, ok := strings.CutSuffix(f.Name, layout.Page); ok && f.Source == source+"/"+layout.Page {
				return item{page: dir.Path + below, result: result}, nil
			}
		}
	}
	return item{}, fmt.Errorf(
		"--page %s has no %s that the site publishes; name a directory in a recipe, or in a layer's _shared",
		arg, layout.Page)
}
