package publish

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/safewrite"
)

// everywhere is layer 1's directory that the pages of all layers refer to.
const everywhere = "_shared"

// shared finds the files that go beside a project's recipes: those in the _* directories of its layers.
type shared struct {
	fsys   fs.FS
	layers []*scan.Layer // lowest first
	log    *finding.Log
	known  map[string][]File // by set of layers, since most projects have the same
}

func newShared(fsys fs.FS, layers []*scan.Layer, log *finding.Log) *shared {
	layers = slices.Clone(layers)
	slices.SortStableFunc(layers, func(a, b *scan.Layer) int { return a.Number - b.Number })
	return &shared{fsys: fsys, layers: layers, log: log, known: map[string][]File{}}
}

func (s *shared) beside(own []*scan.Layer) []File {
	var paths []string
	for _, l := range own {
		paths = append(paths, l.Listing.Path)
	}
	key := strings.Join(paths, "/")
	if _, ok := s.known[key]; !ok {
		s.known[key] = s.merge(own)
	}
	return s.known[key]
}

func (s *shared) merge(own []*scan.Layer) []File {
	var files []File
	taken := map[string]string{} // the source of each file, and one from below each directory
	for _, l := range s.layers {
		for _, e := range l.Listing.Entries {
			name := e.Name()
			if name[0] != '_' || name == "_template" || !slices.Contains(own, l) && (l.Number != 1 || name != everywhere) {
				continue
			}
			dir, err := l.Listing.OpenDir(name)
			if !s.log.OK(err) || dir == nil {
				continue
			}
			for _, f := range list(dir, false, s.log) {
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
	same, err := safewrite.Equal(first, second)
	return !s.log.OK(err) || same
}
