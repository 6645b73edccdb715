package site

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// Layer 1's directories that the pages of other layers refer to.
const (
	sharedDir = "_shared" // of every layer
	assetsDir = "_assets" // of a layer that has none of its own
)

// A need says which shared directories go beside a project's recipes. Most projects have the same one.
type need struct {
	layers string // the directories of its recipes' layers, each with a slash after it
	assets bool   // one of its pages is in a layer without any
}

// addShared adds the files in the _* directories of the layers, beside the recipes of each project.
func (p *Plan) addShared() {
	p.needs = map[string]need{}
	for _, r := range p.Recipes {
		if n, layer := p.needs[r.Project], r.Files.Layer; r.HasPage() {
			if !strings.Contains(n.layers, layer.Path+"/") {
				n.layers += layer.Path + "/"
			}
			n.assets = n.assets || p.HasHTML(r) && r.Layer > 1 && !layer.Has(assetsDir)
			p.needs[r.Project] = n
		}
	}
	s := shared{Plan: p, log: new(finding.Log)}
	files := map[need][]File{}
	for _, project := range slices.Sorted(maps.Keys(p.needs)) {
		n := p.needs[project]
		if _, isKnown := files[n]; !isKnown {
			files[n] = s.merge(n)
		}
		p.add(Dir{Path: layout.Repro + project + "/", Files: files[n]})
	}
	p.Record(nil, *s.log)
}

// shares reports whether an entry of a layer goes beside the recipes of a project that has a need.
func (p *Plan) shares(n need, l *recipe.Layer, name string) bool {
	isNeeded := strings.Contains(n.layers, l.Path+"/") ||
		l.Number == 1 && (name == sharedDir || name == assetsDir && n.assets)
	return name[0] == '_' && isNeeded && !p.isSetAside(l.Join(name))
}

// IsServedWith reports whether a path from the root, which need not exist, is in a shared directory of a recipe's page.
func (p *Plan) IsServedWith(r *recipe.Recipe, name string) bool {
	l, entry := p.LayerOf(name)
	return l != nil && p.HasHTML(r) && p.shares(p.needs[r.Project], l, entry)
}

type shared struct {
	*Plan
	log *finding.Log
}

func (s *shared) merge(n need) []File {
	var files []File
	taken := map[string]string{} // the source of each file, and one from below each directory
	for _, l := range s.Layers {
		for _, e := range l.Entries {
			name := e.Name()
			if !s.shares(n, l, name) {
				continue
			}
			dir, err := l.OpenDir(name)
			if !s.log.OK(err) || dir == nil {
				continue
			}
			listed, leftOut := s.list(dir, s.log)
			s.LeftOut = append(s.LeftOut, leftOut...)
			for _, f := range listed {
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
			"%s differs from %s, which is published in its place where a project needs both", f.Source, winner).
			WithCure("make them the same, or rename one"))
	}
	return false
}

func (s *shared) same(a, b string) bool {
	first, firstErr := File{Source: a}.Sum(s.FS)
	second, secondErr := File{Source: b}.Sum(s.FS)
	return !s.log.OK(cmp.Or(firstErr, secondErr)) || first == second
}
