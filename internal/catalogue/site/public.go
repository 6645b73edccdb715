package site

import (
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// Public returns the plan of the tree as it would be without the private files that the index is made from.
// The site's own pages and its copy of the index show only that. If there is no such file, it returns p itself.
// The findings stay those of the whole tree.
func (p *Plan) Public() (*Plan, error) {
	hidden, err := p.privateInputs()
	if len(hidden) == 0 || err != nil {
		return p, err
	}
	w := *p.Workspace
	w.FS = tree.Hiding{Tree: p.FS, Hidden: hidden}
	public, err := Load(&w, nil)
	if err != nil {
		return nil, err
	}
	public.Findings = slices.Clone(p.Findings)
	return public, nil
}

// privateInputs returns the link-free paths of those files, and of the recipes that are private as a whole.
func (p *Plan) privateInputs() (map[string]bool, error) {
	hidden := map[string]bool{}
	for _, r := range p.Recipes {
		if !r.IsListed() {
			continue
		}
		if p.IgnoredBy(r) != "" || r.Preview != nil && !p.Has(r, layout.Preview) {
			hidden[r.Files.Layer.Real+"/"+r.Slug] = true
		}
		for _, name := range []string{r.Files.Readme, layout.Metadata, layout.Roundtrip} {
			if r.Files.Has(name) && !p.Has(r, name) {
				hidden[r.Files.Real+"/"+name] = true
			}
		}
	}
	if p.Overlay.Rows == nil {
		return hidden, nil
	}
	onDisk, err := disk.Real(filepath.Join(p.Root, layout.Overlay))
	if err != nil {
		return nil, err
	}
	defer p.privacy.git.Close()
	overlay := disk.RelSlash(p.Root, onDisk)
	ruling, err := p.privacy.judge(overlay, false)
	if ruling.why != "" {
		hidden[overlay] = true
	}
	return hidden, err
}

// API returns the directory of the site that has both index files.
func (p *Plan) API() Dir {
	return Dir{Path: layout.SiteAPI, Files: []File{
		{Name: layout.Recipes, Content: p.Index.Recipes}, {Name: layout.Projects, Content: p.Index.Projects},
	}}
}
