package stage

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

// A Job is what has to be done to a built site.
type Job struct {
	catalogue *catalogue.Catalogue
	top       string // absolute
	dirs      []publish.Dir
	// leftovers are the files of a redirect that an earlier run wrote, and that would now pass for another bug's.
	leftovers map[string]bool
}

// Prepare holds the plan against the built site in the absolute directory top, and adds what
// it finds to the catalogue. It changes nothing. An error means that the plan cannot be written there.
func Prepare(c *catalogue.Catalogue, top string) (*Job, error) {
	if err := checkPlace(c, top); err != nil {
		return nil, err
	}
	j := &Job{catalogue: c, top: top, leftovers: map[string]bool{}}
	j.chooseDirs()
	return j, cmp.Or(j.checkRoom(), j.checkPages())
}

// checkPlace returns an error if staging would write into the tree's layers.
func checkPlace(c *catalogue.Catalogue, top string) error {
	target, err := disk.Real(filepath.Join(top, site.Repro))
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", top, err)
	}
	inside := func(l *scan.Layer) bool { return disk.Within(filepath.Join(c.Root, l.Listing.Real), target) }
	if slices.ContainsFunc(c.Index.Tree.Layers, inside) || layout.SlugOf(disk.RelSlash(c.Root, target)) != "" {
		return fmt.Errorf("%s is inside a layer, so its files would become recipes; name the built site, such as docs/doc_build", top)
	}
	return nil
}

// checkRoom finds what would stop the copying halfway: a file where the plan
// needs a directory, or a directory where it needs a file.
func (j *Job) checkRoom() error {
	c, dirs := j.catalogue, j.dirs
	errs := make([]error, len(dirs))
	parallel.For(len(dirs), func(i int) { errs[i] = findObstacle(j.top, dirs[i]) })
	for i, err := range errs {
		if err == nil {
			continue
		}
		isAt := func(r publish.Redirect) bool {
			return r.From.Dir() == dirs[i].Path || r.From.JapaneseDir() == dirs[i].Path
		}
		if at := slices.IndexFunc(c.Site.Redirects, isAt); at >= 0 {
			c.Add(c.Site.Redirects[at].At.Errorf(finding.BadRedirect, "%v; remove this redirect", err))
			errs[i] = nil
		}
	}
	return cmp.Or(errs...)
}

func findObstacle(top string, dir publish.Dir) error {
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
