package validate

import (
	"errors"
	"io/fs"
	"path"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/kind"
)

// Search returns the paths of the documents in and below dir. It passes over
// the recipe and layer directories that fit a pattern in exclude.
func Search(dir *tree.Dir, exclude []string) ([]string, error) {
	s := search{exclude: exclude, seen: map[string]bool{}}
	err := s.visit(dir)
	return s.found, err
}

type search struct {
	exclude []string
	seen    map[string]bool // directories, which links may lead back to
	found   []string
}

func (s *search) visit(dir *tree.Dir) error {
	if s.seen[dir.Real] {
		return nil
	}
	s.seen[dir.Real] = true
	for _, e := range dir.Entries {
		name := e.Name()
		switch {
		case name == "node_modules" || name == ".git" || name[0] == '_':
			continue
		case kind.Of(name) != nil:
			s.found = append(s.found, dir.Join(name))
			continue
		case !e.IsDir() && e.Type()&fs.ModeSymlink == 0, holdsRecipes(dir.Path) && layout.Excluded(name, s.exclude):
			continue
		}
		sub, err := dir.OpenDir(name)
		if _, ok := errors.AsType[finding.Finding](err); ok {
			continue // a bad link, but not in the place of a document
		}
		if err == nil && sub != nil {
			err = s.visit(sub)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdsRecipes reports whether dir is src or a layer directory.
func holdsRecipes(dir string) bool {
	_, isLayer := layout.Layer(path.Base(dir))
	return dir == layout.Source || isLayer && path.Dir(dir) == layout.Source
}
