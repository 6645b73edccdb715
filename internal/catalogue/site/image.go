package site

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// BuildDir returns the directory that a recipe's image is built from, without what stays private.
// Unlike the site, an image keeps dotfiles, but for .env and .git. It never has affected.json,
// so that recording an answer changes no image.
func (p *Plan) BuildDir(r *recipe.Recipe) (builddir.Dir, error) {
	defer p.privacy.git.Close()
	rules := p.privacy
	rules.byName = func(name string) string {
		if base := path.Base(name); base == ".env" || strings.HasPrefix(base, ".env.") {
			return "it may hold secrets"
		}
		return ""
	}
	top := r.Files.Real
	rules.homes = map[string]bool{top: true}
	dir := builddir.Dir{
		Dockerfile: filepath.Join(tree.OnDisk(p.FS, p.Root, top), layout.Dockerfile),
		Shown:      r.Files.Join(layout.Dockerfile),
	}
	if disk.Within(p.Root, dir.Path()) {
		dir.Root = p.Root
	}
	err := fs.WalkDir(p.FS, top, func(name string, e fs.DirEntry, err error) error {
		below, isBelow := strings.CutPrefix(name, top+"/")
		if !isBelow || err != nil {
			return err
		}
		if below == layout.Affected {
			dir.Omit = append(dir.Omit, below)
			return nil
		}
		ruling, err := rules.judge(name, e.IsDir())
		if err != nil || ruling.why == "" || ruling.mayHoldPublic {
			return err
		}
		dir.Omit = append(dir.Omit, below)
		if e.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return dir, err
}
