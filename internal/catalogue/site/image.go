package site

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/recipe"
)

// ImageFiles returns the files that a recipe's image is built from, and the paths in its directory that stay private.
func ImageFiles(w *settings.Workspace, r *recipe.Recipe) (files []File, private []string, err error) {
	rules := newPrivacy(w, func(name string) string {
		if base := path.Base(name); base == ".env" || strings.HasPrefix(base, ".env.") {
			return "it may hold secrets"
		}
		return ""
	})
	top := r.Files.Real
	err = fs.WalkDir(w.FS, top, func(name string, e fs.DirEntry, err error) error {
		below, isBelow := strings.CutPrefix(name, top+"/")
		if !isBelow || err != nil {
			return err
		} else if rules.why(name, e.IsDir()) == "" || rules.leadsToIncluded(e) {
			files = append(files, File{Name: below, Source: name})
			return nil
		}
		private = append(private, below)
		if e.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return files, private, cmp.Or(err, w.Refuse(rules.log, "cannot tell what Git ignores"))
}
