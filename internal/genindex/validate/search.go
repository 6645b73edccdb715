package validate

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue"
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

// A search finds and checks the documents at and below one path.
type search struct {
	workspace *settings.Workspace // whose rules hold
	top       string              // the directory that links may not lead out of: the root, or a place outside it
	start     string              // from top

	// These three are nil outside a tree.
	catalogue *catalogue.Catalogue
	recipes   map[string]*tree.Dir
	parsed    map[string]*document.File // what has been read already

	files      []file
	otherTrees []string        // the absolute roots of those that it has met
	seen       map[string]bool // directories, which links may lead back to
}

// A file is a document to check or, without a kind, a path that could not be searched.
type file struct {
	kind   *schema.Kind
	name   string // from the top
	stdin  io.Reader
	parsed *document.File
	log    finding.Log
}

func newSearch(c *catalogue.Catalogue) *search {
	s := &search{workspace: c.Workspace, top: c.Root, catalogue: c}
	s.recipes = map[string]*tree.Dir{}
	s.parsed = map[string]*document.File{}
	for _, r := range c.Recipes {
		s.recipes[r.Dir] = r.Files.Dir
		for _, f := range []*document.File{r.Files.Metadata, r.Files.Roundtrip, r.Files.Preview} {
			if f != nil {
				s.parsed[f.Path] = f
			}
		}
	}
	return s
}

// add finds the documents at name. It returns false for a file whose kind is not known, and has no fallback.
func (s *search) add(name string, fallback *schema.Kind) bool {
	s.start = name
	s.seen = map[string]bool{}
	f := file{name: name}
	dir, err := tree.OpenDir(tree.Disk(s.top), name)
	if dir != nil {
		s.visit(dir)
		return true
	} else if f.log.OK(err) {
		f.kind = cmp.Or(schema.KindOf(path.Base(name)), fallback)
	}
	s.files = append(s.files, f)
	return f.kind != nil || err != nil
}

func (s *search) visit(dir *tree.Dir) {
	if s.seen[dir.Real] {
		return
	}
	s.seen[dir.Real] = true
	for _, e := range dir.Entries {
		name, k := e.Name(), schema.KindOf(e.Name())
		switch {
		case s.recipes[dir.Join(name)] != nil:
			s.visit(s.recipes[dir.Join(name)])
		case name[0] == '_':
			continue // a template, or what a layer shares
		case k != nil:
			s.files = append(s.files, file{kind: k, name: dir.Join(name)})
		case !e.Type().IsRegular() && s.enters(dir, name):
			s.descend(dir, name)
		}
	}
}

// enters reports whether the search goes into a directory that is no recipe.
func (s *search) enters(parent *tree.Dir, name string) bool {
	switch {
	case name[0] == '.':
		return name == path.Dir(layout.Manifest)
	case s.catalogue == nil:
		return !slices.Contains(foreign, name)
	case layout.IsLayerDir(parent.Path), parent.Path == layout.Source && layout.Excluded(name, s.workspace.Exclude):
		return false
	}
	holdsIndex := disk.Within(filepath.Join(s.workspace.Root, parent.Join(name)), s.workspace.OutDir())
	return holdsIndex || !slices.Contains(foreign, name)
}

func (s *search) descend(parent *tree.Dir, name string) {
	dir, err := parent.OpenDir(name)
	abs := filepath.Join(s.top, parent.Join(name))
	if _, isBadLink := errors.AsType[finding.Finding](err); err != nil && !isBadLink {
		s.files = append(s.files, file{name: parent.Join(name), log: finding.Log{Err: err}})
		return
	}
	if dir == nil || dir.Real == "." {
		return
	}
	isOtherCheckout := dir.Has(".git") && (s.catalogue == nil || !layout.IsPart(dir.Path))
	if isOtherCheckout {
		return
	}
	mayBeOtherTree := dir.Real == dir.Path && layout.SlugOf(dir.Path) == "" && !s.workspace.RootIsGiven()
	if mayBeOtherTree && settings.IsRoot(abs) {
		s.otherTrees = append(s.otherTrees, abs)
	} else {
		s.visit(dir)
	}
}

// check checks the files, on all cores.
func (s *search) check() {
	schemas := map[*schema.Kind]func() (*schema.Schema, error){}
	for _, k := range schema.Kinds {
		schemas[k] = sync.OnceValues(func() (*schema.Schema, error) { return k.Load(tree.Disk(s.workspace.Root)) })
	}
	iter.ForEach(s.files, func(f *file) {
		if f.kind == nil {
			return
		}
		rules, err := schemas[f.kind]()
		if f.log.OK(err) && f.log.OK(s.read(f)) && f.parsed != nil {
			f.kind.Check(f.parsed, rules, &f.log)
			f.log.Abridge()
		}
	})
}

// read parses f, unless it is the very index that has just been built, and so has been checked.
func (s *search) read(f *file) (err error) {
	var data []byte
	f.parsed = s.parsed[f.name]
	switch {
	case f.parsed != nil:
		return nil
	case f.stdin != nil:
		data, err = f.kind.Limit.ReadAll(f.name, f.stdin)
	default:
		data, err = tree.ReadFile(tree.Disk(s.top), f.name, f.kind.Limit)
	}
	if c := s.catalogue; err == nil && (c == nil || f.kind != schema.Index || !bytes.Equal(data, c.Index.Recipes)) {
		f.parsed, err = f.kind.Parse(f.name, data)
	}
	return err
}
