// Package scaffold starts a recipe from its layer's template.
package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"path"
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
	if q.Layer < 1 || q.Layer > 3 {
		return Recipe{}, errors.New("--layer must be 1, 2 or 3")
	}
	existing, isNew := &catalogue.Catalogue{Workspace: w}, w.RootIsGiven() && settings.IsEmpty(w.Root)
	if !isNew {
		var err error
		existing, err = catalogue.Load(w, nil)
		if err != nil {
			return Recipe{}, err
		}
	}
	v, parsed, err := q.valuesFor(existing)
	if err != nil {
		return Recipe{}, err
	}
	name := v["SLUG"]
	planned := &recipe.Recipe{Project: parsed.Project, Path: parsed.Path}
	if err := checkFree(existing, name, planned.PageDir()); err != nil {
		return Recipe{}, err
	}
	layerDir, files, err := v.render(existing.Layers, q.Layer)
	if err != nil {
		return Recipe{}, err
	}

	made := Recipe{Slug: name, Dir: layerDir + "/" + name, Files: map[string][]byte{}}
	for _, f := range files {
		made.Files[made.Dir+"/"+f.name] = f.content
	}
	isBuilt := func(r *recipe.Recipe) bool { return r.Layer == q.Layer && r.Files.Has(layout.PageSource) }
	for _, needed := range []string{layout.PageSource, layout.Japanese} {
		if _, has := made.Files[made.Dir+"/"+needed]; !has && slices.ContainsFunc(existing.Recipes, isBuilt) {
			made.Lacks = append(made.Lacks, finding.At(made.Dir).Notef(finding.MissingFile,
				"this tree builds its pages, and its build needs %s", needed).
				WithCure("write one as the other recipes have it"))
		}
	}
	dirs := []newDir{{filepath.Join(w.Root, made.Dir), files}}
	if isNew {
		overlay := fmt.Appendf(nil, "{\n  \"projects\": {\n    %q: {}\n  }\n}\n", parsed.Project)
		dirs = append(dirs, newDir{
			filepath.Join(w.Root, path.Dir(layout.Overlay)), []file{{path.Base(layout.Overlay), overlay, 0o666}},
		})
	}
	return made, writeDirs(dirs)
}

// checkFree returns an error unless a new recipe can have the slug and the page.
func checkFree(c *catalogue.Catalogue, name, page string) error {
	switch {
	case slices.Contains(recipe.Names(c.FS), name):
		return fmt.Errorf("the tree has %s already; pass another --slug", name)
	case !layout.MayBeRecipe(name) || layout.Excluded(name, c.Exclude):
		return fmt.Errorf("a directory called %s would not be taken for a recipe; pass another --slug", name)
	}
	for _, r := range c.Recipes {
		if r.PageDir() == page {
			return fmt.Errorf("the page of %s, …/%s, is that of %s; pass another --slug", name, page, r.Dir)
		}
	}
	return nil
}

// render returns the directory of a layer, and the files of its template filled in.
func (v values) render(layers []*recipe.Layer, number int) (layerDir string, files []file, err error) {
	var template *tree.Dir
	for _, l := range layers {
		if l.Number == number && l.Has(layout.Template) {
			layerDir = l.Path
			template, err = l.OpenDir(layout.Template)
			break
		} else if l.Number == number {
			layerDir = cmp.Or(layerDir, l.Path)
		}
	}
	if template == nil && err == nil {
		template, err = builtinTemplate(number)
		v.setDefault("BASE_IMAGE", defaultBase)
		v.setDefault("ISSUE_URL", "")
	}
	if err == nil {
		files, err = readTemplate(template, nil)
	}
	if err == nil && files == nil {
		err = fmt.Errorf("%s is empty; add its files, or remove it", template.Path)
	}
	if template != nil && template.Has(layout.PageSource) { // the tree's build makes the pages from that
		files = slices.DeleteFunc(files, func(f file) bool {
			return f.name == layout.Page || f.name == layout.JapanesePage
		})
	}
	inNames := strings.NewReplacer("{{SLUG}}", v["SLUG"], "{{PROJECT}}", v["PROJECT"], "{{ISSUE}}", v["ISSUE"])
	for i, f := range files {
		files[i].name = inNames.Replace(f.name)
		files[i].content = v.fill(f.name, f.content)
		if f.name == layout.Metadata && escapeMarkdown(v["TITLE"]) != v["TITLE"] {
			files[i].content = withTitle(files[i].content, v["TITLE"])
		}
	}
	return cmp.Or(layerDir, layout.Source+"/"+newLayers[number]), files, err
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
