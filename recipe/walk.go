package recipe

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

var errNoTree = errors.New("not a Vivarium tree: there is no src/layer*_* directory")

// A Layer is one src/layer<N>_* directory.
type Layer struct {
	*Dir
	Number int
}

// candidates returns a reader for each entry of the layers that may be a recipe, in the index's order.
func (t *Tree) candidates(opts Options) (all []reader) {
	for _, l := range t.Layers {
		all = slices.Grow(all, len(l.Entries))
		for _, e := range l.Entries {
			name := e.Name()
			if layout.MayBeRecipe(name) && !layout.Excluded(name, opts.Exclude) &&
				(opts.Only == nil || opts.Only(name)) {
				all = append(all, reader{
					tree: t, Recipe: &Recipe{Slug: name, Dir: l.Join(name), Layer: l.Number, Files: &Files{Layer: l}},
				})
			}
		}
	}
	// Several directories may share a number.
	slices.SortStableFunc(all, func(a, b reader) int {
		return cmp.Or(a.Layer-b.Layer, strings.Compare(a.Slug, b.Slug))
	})
	return all
}

func findLayers(fsys fs.FS, exclude []string, log *finding.Log) []*Layer {
	src, err := tree.OpenDir(fsys, layout.Source)
	if errors.Is(err, fs.ErrNotExist) || err == nil && src == nil {
		err = errNoTree
	}
	if !log.OK(err) {
		return nil
	}
	var layers []*Layer
	isTree := false
	for _, e := range src.Entries {
		n, ok := layout.Layer(e.Name())
		if !ok || e.Type().IsRegular() {
			continue
		}
		isTree = true
		if layout.Excluded(e.Name(), exclude) {
			continue
		}
		dir, err := src.OpenDir(e.Name())
		if !log.OK(err) || dir == nil {
			continue
		}
		at := finding.At(dir.Path)
		switch {
		case n == "1" || n == "2" || n == "3":
			layers = append(layers, &Layer{dir, int(n[0] - '0')})
		case layout.IsNumber(n) && !holdsRecipe(fsys, dir, exclude):
			log.Add(at.Warnf(finding.BadLayer, "skipped: there is no layer %s, and it holds no recipe", n).
				WithCure("remove it if it is a leftover"))
		case layout.IsNumber(n):
			log.Add(at.Errorf(finding.BadLayer, "there is no layer %s", n).
				WithCure("use 1, 2 or 3, or exclude the directory"))
		default:
			log.Add(at.Warnf(finding.BadLayer, "skipped: the name has no layer number").
				WithCure("use 1, 2 or 3, or exclude the directory"))
		}
	}
	if !isTree {
		log.OK(errNoTree)
	}
	return layers
}

// holdsRecipe reports whether a layer's directory has a recipe, or something that cannot be told from one.
func holdsRecipe(fsys fs.FS, layer *tree.Dir, exclude []string) bool {
	alone := Tree{Layers: []*Layer{{Dir: layer}}, fsys: fsys}
	return slices.ContainsFunc(alone.candidates(Options{Exclude: exclude}), func(r reader) bool {
		r.read(nil)
		return r.Files.Dir != nil || r.log.Failed()
	})
}

// Names returns all that may be recipes in a tree, with nothing excluded, as far as it can be listed.
func Names(fsys fs.FS) (names []string) {
	t := Tree{Layers: findLayers(fsys, nil, new(finding.Log))}
	for _, r := range t.candidates(Options{}) {
		names = append(names, r.Slug)
	}
	return names
}
