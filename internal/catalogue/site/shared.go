package site

import (
	"cmp"
	"maps"
	"path"
	"slices"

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
	layers []*recipe.Layer // that its recipes are in
	assets bool            // one of its pages is in a layer without any
}

func (n need) equal(other need) bool {
	return n.assets == other.assets && slices.Equal(n.layers, other.layers)
}

// addShared adds the files in the _* directories of the layers, beside the recipes of each project. Its error is Git's.
func (p *Plan) addShared() error {
	p.findNeeds()
	type merged struct {
		need  need
		files []File
	}
	var known []merged
	merger := merger{plan: p, log: new(finding.Log)}
	for _, project := range slices.Sorted(maps.Keys(p.needs)) {
		n := p.needs[project]
		i := slices.IndexFunc(known, func(m merged) bool { return m.need.equal(n) })
		if i < 0 {
			i = len(known)
			files, err := merger.merge(n)
			if err != nil {
				return err
			}
			known = append(known, merged{n, files})
		}
		p.add(Dir{Path: layout.Repro + project + "/", Files: known[i].files})
	}
	p.Record(nil, *merger.log)
	return nil
}

func (p *Plan) findNeeds() {
	p.needs = map[string]need{}
	for _, r := range p.Recipes {
		if !p.IsPublished(r) {
			continue
		}
		n, layer := p.needs[r.Project], r.Files.Layer
		if !slices.Contains(n.layers, layer) {
			n.layers = append(n.layers, layer)
		}
		if p.HasHTML(r) && r.Layer > 1 && !layer.Has(assetsDir) {
			n.assets = true
		}
		p.needs[r.Project] = n
	}
}

// shares reports whether an entry of a layer goes beside the recipes of a project that has a need.
func (p *Plan) shares(n need, l *recipe.Layer, name string) bool {
	isForOtherLayers := l.Number == 1 && (name == sharedDir || name == assetsDir && n.assets)
	isNeeded := slices.Contains(n.layers, l) || isForOtherLayers
	return name[0] == '_' && isNeeded && !p.isSetAside(l.Join(name))
}

// IsServedWith reports whether a path from the root, which need not exist, is in a shared directory of a recipe's page.
func (p *Plan) IsServedWith(r *recipe.Recipe, name string) bool {
	l, entry := p.LayerOf(name)
	return l != nil && p.HasHTML(r) && p.shares(p.needs[r.Project], l, entry)
}

// A merger puts the shared directories of several layers together.
type merger struct {
	plan *Plan
	log  *finding.Log
}

func (m *merger) merge(n need) ([]File, error) {
	var files []File
	taken := map[string]string{} // the source of each file, and one from below each directory
	for _, l := range m.plan.Layers {
		for _, e := range l.Entries {
			name := e.Name()
			if !m.plan.shares(n, l, name) {
				continue
			}
			dir, err := l.OpenDir(name)
			if !m.log.OK(err) || dir == nil {
				continue
			}
			listed, err := m.plan.list(dir, m.log)
			if err != nil {
				return nil, err
			}
			m.plan.noteLeftOut(listed.leftOut)
			for _, f := range listed.files {
				f.Name = name + "/" + f.Name
				if m.claim(f, taken) {
					files = append(files, f)
				}
			}
		}
	}
	return files, nil
}

// claim takes f's name, unless a lower layer has it, or has a file where f needs a directory.
func (m *merger) claim(f File, taken map[string]string) bool {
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
	if winner != taken[f.Name] || !m.same(winner, f.Source) {
		m.log.Add(finding.At(f.Source).Warnf(finding.SharedConflict,
			"%s differs from %s, which is published in its place where a project needs both", f.Source, winner).
			WithCure("make them the same, or rename one"))
	}
	return false
}

func (m *merger) same(a, b string) bool {
	first, firstErr := File{Source: a}.Sum(m.plan.FS)
	second, secondErr := File{Source: b}.Sum(m.plan.FS)
	return !m.log.OK(firstErr) || !m.log.OK(secondErr) || first == second // an error is reported as itself
}
