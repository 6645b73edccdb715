package site

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/recipe"
)

// PrivateInImage returns what stays out of an image that is built from a recipe, by its paths in the recipe's directory.
func PrivateInImage(w *settings.Workspace, r *recipe.Recipe) (names []string, err error) {
	rules := newPrivacy(w, func(name string) string {
		if base := path.Base(name); base == ".env" || strings.HasPrefix(base, ".env.") {
			return "it may hold secrets"
		}
		return ""
	})
	top := r.Files.Real
	err = fs.WalkDir(w.FS, top, func(name string, e fs.DirEntry, err error) error {
		below, isBelow := strings.CutPrefix(name, top+"/")
		if !isBelow || err != nil || rules.why(name, e.IsDir()) == "" || leadsToIncluded(e, w.Include) {
			return err
		}
		names = append(names, below)
		if e.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return names, cmp.Or(err, w.Refuse(rules.log, "cannot tell what Git ignores"))
}
