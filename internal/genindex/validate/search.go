package validate

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// foreign are the directories that tools fill with their output, or with others' files.
var foreign = []string{"node_modules", "target", "out", "dist", "build", "doc_build", "venv"}

// A search finds the documents in and below a directory. In a tree it leaves out
// the directories in a layer, since the scan says which of those are recipes.
type search struct {
	batch  *Batch
	area   *area
	recipe *scan.Source // if the search starts at one
	found  func(input)

	seen  map[string]bool // directories, which links may lead back to
	trees []string        // the absolute roots of other trees that it has met
	err   error           // all that it could not read
}

func (s *search) fail(err error) {
	if s.err == nil {
		s.err = err
	} else if err != nil {
		s.err = fmt.Errorf("%w; %w", s.err, err)
	}
}

func (s *search) visit(dir *tree.Dir) {
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	if s.seen[dir.Real] {
		return
	}
	s.seen[dir.Real] = true
	for _, e := range dir.Entries {
		name := e.Name()
		if k := schema.KindOf(name); k != nil && name[0] != '_' {
			s.found(input{kind: k, area: s.area, name: dir.Join(name), parsed: s.parsed(dir, k)})
		} else if e.Type()&(fs.ModeDir|tree.MayBeLink) != 0 && s.enters(dir, name) {
			s.descend(dir, name)
		}
	}
}

// parsed returns the document of a kind in dir, if the scan has read it.
func (s *search) parsed(dir *tree.Dir, k *schema.Kind) *document.File {
	r := s.recipe
	switch {
	case r == nil || dir != r.Listing:
	case k == schema.Recipe:
		return r.Metadata
	case k == schema.Roundtrip:
		return r.Roundtrip
	case k == schema.Preview:
		return r.PreviewFile
	}
	return nil
}

// enters reports whether a directory's name lets the search in.
func (s *search) enters(parent *tree.Dir, name string) bool {
	w := s.area.rules
	switch {
	case name == ".vivarium":
		return true
	case name[0] == '.' || name[0] == '_':
		return false
	case !s.area.isTree():
	case layout.IsLayerDir(parent.Path):
		return false
	case parent.Path == layout.Source:
		n, isLayer := layout.Layer(name)
		return !layout.Excluded(name, w.Exclude) && (!isLayer || layout.IsNumber(n))
	case slices.Contains(foreign, name):
		return disk.Within(filepath.Join(w.Root, parent.Join(name)), w.OutDir()) // the index is there
	}
	return !slices.Contains(foreign, name)
}

func (s *search) descend(parent *tree.Dir, name string) {
	dir, err := parent.OpenDir(name)
	if _, isBadLink := errors.AsType[finding.Finding](err); isBadLink || err == nil && dir == nil {
		return // not in the place of a document
	}
	abs := filepath.Join(s.area.dir, parent.Join(name))
	switch {
	case err != nil:
		s.fail(err)
	case dir.Real == "." || dir.Has(".git") && (!s.area.isTree() || !layout.IsPart(dir.Path)):
	case dir.Has(layout.Source) && s.recipe == nil && dir.Real == dir.Path && !s.batch.RootIsGiven() && settings.IsRoot(abs):
		s.trees = append(s.trees, abs)
	default:
		s.visit(dir)
	}
}
