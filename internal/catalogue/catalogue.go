// Package catalogue is a tree under its settings. All commands that need more than the
// index read the one value that [Load] returns, so they agree on what is wrong with a recipe.
package catalogue

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Catalogue is what is known of a tree.
type Catalogue struct {
	*settings.Workspace
	URLs    address.Site
	Layers  []*recipe.Layer
	Recipes []*recipe.Recipe // sorted by layer and slug, broken and pending ones included
	BySlug  map[string]*recipe.Recipe
	Overlay recipe.Overlay
	Index   *index.Result // of those that are listed

	Findings []finding.Finding // as the tree's policy has them; see [Catalogue.Add]
	Err      error             // why something that is no one recipe's could not be read
}

// Load reads the workspace's tree. If only is not nil, the tree is taken to have no other recipes.
func Load(w *settings.Workspace, only func(slug string) bool) (*Catalogue, error) {
	opts, err := w.IndexOptions()
	if err != nil {
		return nil, err
	}
	tree, err := recipe.Read(w.FS, recipe.Options{Overrides: w.Overrides, Exclude: w.Exclude, Only: only})
	if err != nil {
		return nil, err
	}
	c := &Catalogue{Workspace: w, Layers: tree.Layers, Recipes: tree.Recipes, Overlay: tree.Overlay}
	c.BySlug = map[string]*recipe.Recipe{}
	for _, r := range c.Recipes {
		c.BySlug[r.Slug] = r
	}
	c.URLs, _ = w.URLs() // the options have come from them
	c.Index, c.Err = index.Build(w.FS, tree, opts)
	c.Add(c.Index.Findings...)
	return c, nil
}

// Select returns the recipes that a command's arguments name. With none, it returns all.
// An argument with a separator in it is a path in a recipe's directory, as a shell completes it.
func (c *Catalogue) Select(args []string) ([]*recipe.Recipe, error) {
	named := map[string]bool{}
	for _, arg := range args {
		slug := arg
		if arg == "." || arg == ".." || strings.Contains(filepath.ToSlash(arg), "/") {
			abs := disk.Abs(c.WorkDir, arg)
			resolved, _ := filepath.EvalSymlinks(abs) // the root is link-free
			slug = cmp.Or(layout.SlugOf(disk.RelSlash(c.Root, abs)), layout.SlugOf(disk.RelSlash(c.Root, resolved)))
		}
		if slug == "" {
			return nil, fmt.Errorf("%q is not the directory of a recipe in %s", arg, c.Root)
		} else if c.BySlug[slug] == nil {
			return nil, finding.Unknown("the tree has no recipe "+finding.Quote(slug), slug, maps.Keys(c.BySlug))
		}
		named[slug] = true
	}
	isLeftOut := func(r *recipe.Recipe) bool { return len(args) > 0 && !named[r.Slug] }
	return slices.DeleteFunc(slices.Clone(c.Recipes), isLeftOut), nil
}

// LayerOf returns the layer that a link-free path from the root is in, or nil, and the entry of it that holds the path.
func (c *Catalogue) LayerOf(name string) (l *recipe.Layer, entry string) {
	for _, l := range c.Layers {
		if below, ok := strings.CutPrefix(name, l.Real+"/"); ok {
			entry, _, _ = strings.Cut(below, "/")
			return l, entry
		}
	}
	return nil, ""
}

// VersionsOf returns a recipe's table under [versions]. Its source is by default the "upstream" of recipe.json.
func (c *Catalogue) VersionsOf(r *recipe.Recipe) settings.Versions {
	given := c.Versions[r.Slug]
	upstream := func(key string) string { return r.Files.Metadata.Lookup(document.String, "upstream", key).Text }
	if from := upstream("registry") + ":" + upstream("package"); given.From == "" && settings.IsSource(from) {
		given.From = from
	}
	return given
}
