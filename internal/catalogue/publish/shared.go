package publish

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// Layer 1's directories that the pages of other layers refer to.
const (
	sharedDir = "_shared" // of every layer
	assetsDir = "_assets" // of a layer that has none of its own
)

// A project is what decides the files that go beside its recipes.
type project struct {
	layers      []*scan.Layer
	needsAssets bool // one of its pages is in a layer without any
}

func (p project) with(r *scan.Recipe, hasHTML bool) project {
	if !slices.Contains(p.layers, r.Layer) {
		p.layers = append(p.layers, r.Layer)
	}
	p.needsAssets = p.needsAssets || hasHTML && r.Layer.Number > 1 && !r.Layer.Listing.Has(assetsDir)
	return p
}

// takes reports whether the project gets the shared directory of a layer that is called name.
func (p project) takes(l *scan.Layer, name string) bool {
	return slices.Contains(p.layers, l) || l.Number == 1 && (name == sharedDir || name == assetsDir && p.needsAssets)
}

// shared finds the files that go beside a project's recipes: those in the _* directories of the layers.
type shared struct {
	fsys    fs.FS
	layers  []*scan.Layer // lowest first
	exclude []string
	log     *finding.Log
	known   map[string][]File // by sort of project, since most are alike
}

func newShared(p Planner, log *finding.Log) *shared {
	return &shared{fsys: p.FS, layers: p.Tree.Layers, exclude: p.Exclude, log: log, known: map[string][]File{}}
}

func (s *shared) beside(p project) []File {
	parts := []string{strconv.FormatBool(p.needsAssets)}
	for _, l := range p.layers {
		parts = append(parts, l.Listing.Path)
	}
	key := strings.Join(parts, "/")
	if _, ok := s.known[key]; !ok {
		s.known[key] = s.merge(p)
	}
	return s.known[key]
}

func (s *shared) merge(p project) []File {
	var files []File
	taken := map[string]string{} // the source of each file, and one from below each directory
	for _, l := range s.layers {
		for _, e := range l.Listing.Entries {
			name := e.Name()
			if name[0] != '_' || name == layout.Template || layout.Excluded(name, s.exclude) || !p.takes(l, name) {
				continue
			}
			dir, err := l.Listing.OpenDir(name)
			if !s.log.OK(err) || dir == nil {
				continue
			}
			w := walk{layer: l.Listing, exclude: s.exclude, log: s.log}
			for _, f := range w.list(dir, false) {
				f.Name = name + "/" + f.Name
				if s.claim(f, taken) {
					files = append(files, f)
				}
			}
		}
	}
	return files
}

// claim takes f's name, unless a lower layer has it, or has a file where f needs a directory.
func (s *shared) claim(f File, taken map[string]string) bool {
	winner := taken[f.Name+"/"]
	for name := f.Name; name != "."; name = path.Dir(name) {
		winner = cmp.Or(winner, taken[name])
	}
	if winner == "" {
		taken[f.Name] = f.Source
		for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
			taken[dir+"/"] = f.Source
		}
		return true
	}
	if winner != taken[f.Name] || !s.same(winner, f.Source) {
		s.log.Add(finding.At(f.Source).Warnf(finding.SharedConflict,
			"%s differs from %s, which is published in its place where a project needs both; make them the same, or rename one", f.Source, winner))
	}
	return false
}

func (s *shared) same(a, b string) bool {
	first, err := s.fsys.Open(a)
	if !s.log.OK(err) {
		return true
	}
	defer first.Close()
	second, err := s.fsys.Open(b)
	if !s.log.OK(err) {
		return true
	}
	defer second.Close()
	same, err := disk.Equal(first, second)
	return !s.log.OK(err) || same
}
