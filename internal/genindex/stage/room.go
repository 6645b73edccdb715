package stage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// checkRoom finds what would stop the copying halfway: a file where the plan
// needs a directory, or a directory where it needs a file.
func (j *job) checkRoom() error {
	errs := iter.Map(j.dirs, func(dir *site.Dir) error { return findObstacle(j.top, *dir) })
	for i, err := range errs {
		if err == nil {
			continue
		}
		isOfDir := func(r site.Redirect) bool { return strings.HasSuffix(j.dirs[i].Path, r.From) }
		at := slices.IndexFunc(j.Redirects, isOfDir)
		if at < 0 {
			return err
		}
		j.Add(j.Redirects[at].At.Errorf(finding.BadRedirect, "%v", err).WithCure("remove this redirect"))
	}
	return nil
}

func findObstacle(top string, dir site.Dir) error {
	for _, f := range dir.Files {
		if name := dir.Path + f.Name; !filepath.IsLocal(name) {
			return finding.Failure{
				Cause: "cannot write " + name + ": Windows reserves a name in that path, as it does con, aux and nul",
				Cure:  "give the recipe another project under [overrides], or build the site on another system",
			}
		}
	}
	if _, err := os.Lstat(filepath.Join(top, dir.Path)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, f := range dir.Files {
		name := filepath.Join(top, dir.Path, f.Name)
		if info, err := os.Lstat(name); errors.Is(err, syscall.ENOTDIR) {
			return fmt.Errorf("cannot write %s: the site has a file where this needs a directory", name)
		} else if err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: the site has a directory there", name)
		}
	}
	return nil
}
