// Package scaffold starts a recipe from its layer's template.
package scaffold

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// A Request says what recipe to make. Only the first two are needed.
type Request struct {
	Issue             string // its URL, owner/repo#123, or a slug
	Layer             int
	Slug, Title, Base string
	Package           string // a release to install, as in npm:qs@6.5.2

	Flags []string // by which the commands that the summary offers find the same tree
}

// A Recipe is one that has been made.
type Recipe struct {
	Slug, Dir string            // the latter from the root
	Files     map[string][]byte // by their paths from the root
	Lacks     []finding.Finding // what the recipes beside it show that it needs
}

// newLayers are the directories for a layer that a tree does not have yet.
var newLayers = map[int]string{1: "layer1_wasm", 2: "layer2_docker"}

// Make writes a new recipe, and the start of a catalogue if the workspace is empty. If it fails, it has
// changed nothing.
func Make(w *settings.Workspace, q Request) (Recipe, error) {
	isNewCatalogue := w.FS != nil && settings.IsEmpty(w.Root)
	existing, err := load(w, isNewCatalogue)
	if err != nil {
		return Recipe{}, err
	}
	d, err := q.draft(existing)
	if err != nil {
		return Recipe{}, err
	}
	layer := chooseLayer(existing.Layers, d.layer)
	files, err := d.render(layer)
	if err != nil {
		return Recipe{}, err
	}
	shared, err := d.register(existing, isNewCatalogue)
	if err != nil {
		return Recipe{}, err
	}
	made := Recipe{Slug: d.name, Dir: layer.Join(d.name), Files: map[string][]byte{}}
	for _, f := range files {
		made.Files[made.Dir+"/"+f.name] = f.content
	}
	made.Lacks = made.lacks(existing, d.layer)
	return made, write(newDir{filepath.Join(w.Root, made.Dir), files}, shared)
}

// load returns the catalogue that the recipe is to join.
func load(w *settings.Workspace, isNew bool) (*catalogue.Catalogue, error) {
	switch {
	case !isNew:
		return catalogue.Load(w, nil)
	case w.Repo == "":
		return nil, finding.Failure{
			Cause: "a new catalogue needs to know its repository, from which its URLs follow",
			Cure:  "pass --repo OWNER/NAME",
		}
	}
	return &catalogue.Catalogue{Workspace: w}, nil
}

// chooseLayer returns the directory with a layer's template, or else its first one, or else a new one.
func chooseLayer(layers []*recipe.Layer, number int) *tree.Dir {
	var first *tree.Dir
	for _, l := range layers {
		if l.Number == number && l.Has(layout.Template) {
			return l.Dir
		} else if l.Number == number {
			first = cmp.Or(first, l.Dir)
		}
	}
	return cmp.Or(first, &tree.Dir{Path: layout.Source + "/" + newLayers[number]})
}

// lacks returns a note for each file that the recipe has not got, and that a tree which builds its pages needs.
func (made Recipe) lacks(c *catalogue.Catalogue, layer int) (notes []finding.Finding) {
	isBuilt := func(r *recipe.Recipe) bool { return r.Layer == layer && r.Files.Has(layout.PageSource) }
	for _, needed := range []string{layout.PageSource, layout.Japanese} {
		if _, has := made.Files[made.Dir+"/"+needed]; !has && slices.ContainsFunc(c.Recipes, isBuilt) {
			notes = append(notes, finding.At(made.Dir).Notef(finding.MissingFile,
				"this tree builds its pages, and its build needs %s", needed).
				WithCure("write one as the other recipes have it"))
		}
	}
	return notes
}

// render returns the files of the recipe's template, filled in.
func (d draft) render(layer *tree.Dir) (files []file, err error) {
	v := d.values()
	if layer.Has(layout.Template) && d.pkg.name == "" {
		files, err = readOwnTemplate(layer)
	} else {
		files, err = d.readBuiltinTemplate(v)
	}
	inNames := strings.NewReplacer("{{SLUG}}", v["SLUG"], "{{PROJECT}}", v["PROJECT"], "{{ISSUE}}", v["ISSUE"])
	for i, f := range files {
		files[i].name = inNames.Replace(f.name)
		files[i].content = v.fill(f.name, f.content)
		if f.name == layout.Metadata && escapeMarkdown(d.title) != d.title {
			files[i].content = withTitle(files[i].content, d.title)
		}
	}
	return files, err
}

// withTitle gives a recipe.json a title. The index would take the README's with its backslashes.
func withTitle(metadata []byte, title string) []byte {
	f, err := document.ParseJSON(layout.Metadata, metadata)
	if err != nil || f.Root.Kind != document.Object || f.Root.Get("title") != nil {
		return metadata
	}
	f.Root.Set(document.Str("title", title))
	return f.Root.Encode()
}
