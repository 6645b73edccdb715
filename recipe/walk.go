package recipe

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/tree"
)

var errNoTree = errors.New("not a Vivarium tree: there is no src/layer*_* directory")

// tooling are the directories that stand beside recipes in a working tree.
var tooling = []string{"node_modules", "scripts", "tests", "test-results", "playwright-report", "blob-report"}

// A layer is one src/layer<N>_* directory.
type layer struct {
	dir    *tree.Dir
	number int
	domain func() (string, finding.Log) // reads domain.json, once and only for a preview
}

// walk returns the entries of all layer directories that may be recipes, in the index's order.
func walk(fsys fs.FS, exclude []string, log *finding.Log) []candidate {
	var candidates []candidate
	for _, l := range layers(fsys, exclude, log) {
		candidates = slices.Grow(candidates, len(l.dir.Entries))
		for _, e := range l.dir.Entries {
			name := e.Name()
			if name[0] != '_' && name[0] != '.' && !slices.Contains(tooling, name) && !layout.Excluded(name, exclude) {
				candidates = append(candidates, candidate{layer: l, name: name})
			}
		}
	}
	// Several directories may share a number.
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.layer.number, b.layer.number), strings.Compare(a.name, b.name))
	})
	return candidates
}

func layers(fsys fs.FS, exclude []string, log *finding.Log) []*layer {
	src, err := tree.OpenDir(fsys, layout.Source)
	if errors.Is(err, fs.ErrNotExist) || err == nil && src == nil {
		err = errNoTree
	}
	if !log.OK(err) {
		return nil
	}
	var layers []*layer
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
		switch at := finding.At(dir.Path); {
		case n == "1" || n == "2" || n == "3":
			domain := sync.OnceValues(func() (string, finding.Log) { return readDomain(dir) })
			layers = append(layers, &layer{dir: dir, number: int(n[0] - '0'), domain: domain})
		case n != "" && strings.Trim(n, "0123456789") == "":
			log.Add(at.Errorf(finding.BadLayer, "there is no layer %s; use 1, 2 or 3, or exclude the directory", n))
		default:
			log.Add(at.Warnf(finding.BadLayer, "skipped: the name has no layer number; use 1, 2 or 3, or exclude the directory"))
		}
	}
	if !isTree {
		log.OK(errNoTree)
	}
	return layers
}
