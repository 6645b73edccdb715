package site

import (
	"slices"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// API returns the directory of the site that has both index files. They list only the public recipes.
func (p *Plan) API() (Dir, error) {
	built := p.Index
	public := slices.DeleteFunc(slices.Clone(p.Recipes), func(r *recipe.Recipe) bool { return !p.IsPublic(r) })
	if len(public) != built.RecipeCount {
		opts, err := p.IndexOptions()
		if err != nil {
			return Dir{}, err
		}
		if built, err = index.Build(p.FS, &recipe.Tree{Recipes: public, Overlay: p.Overlay}, opts); err != nil {
			return Dir{}, err
		}
	}
	return Dir{Path: layout.SiteAPI, Files: []File{
		{Name: layout.Recipes, Content: built.Recipes}, {Name: layout.Projects, Content: built.Projects},
	}}, nil
}
