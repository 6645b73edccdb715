package site

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// A job is what has to be done to a built site.
type job struct {
	*Plan
	top  string // absolute
	dirs []Dir
	// leftovers are the files of a redirect that an earlier run wrote, and that would now pass for another bug's.
	leftovers map[string]bool
}

// Stage lays the recipes out in the built site at dir, where the index says they are.
func Stage(w *settings.Workspace, dir string, progress func(string)) (finding.Result, error) {
	p, err := Load(w, nil)
	if err != nil {
		return finding.Result{}, err
	}
	j := &job{Plan: p, top: disk.Abs(w.WorkDir, dir), leftovers: map[string]bool{}}
	if err := j.checkPlace(); err != nil {
		return finding.Result{}, err
	}
	j.chooseDirs()
	p.Inspect(j.checkPages)
	err = cmp.Or(p.FirstErr(p.Recipes), j.checkRoom())
	result := p.Conclude("nothing was copied")
	if err != nil || result.Failed {
		return result, err
	}
	tally, err := j.write(progress)
	pages := slices.DeleteFunc(slices.Clone(p.Recipes), func(r *recipe.Recipe) bool { return !r.HasPage() })
	result.Summary = fmt.Sprintf("staged %s in %s; %s written, %d current",
		finding.Count(len(pages), "recipe"), w.Show(j.top), finding.Count(tally.Written, "file"), tally.Current)
	return result, err
}

// checkPlace returns an error if staging would write into the tree's layers.
func (j *job) checkPlace() error {
	c, top := j.Plan, j.top
	target, err := disk.Real(filepath.Join(top, layout.Repro))
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w", top, err)
	}
	inside := func(l *recipe.Layer) bool { return disk.Within(filepath.Join(c.Root, l.Real), target) }
	if slices.ContainsFunc(c.Layers, inside) || layout.SlugOf(disk.RelSlash(c.Root, target)) != "" {
		return fmt.Errorf("%s is inside a layer, so its files would become recipes; name the built site, such as docs/doc_build", top)
	}
	return nil
}

// checkRoom finds what would stop the copying halfway: a file where the plan
// needs a directory, or a directory where it needs a file.
func (j *job) checkRoom() error {
	c, dirs := j.Plan, j.dirs
	errs := iter.Map(dirs, func(dir *Dir) error { return findObstacle(j.top, *dir) })
	for i, err := range errs {
		if err == nil {
			continue
		}
		isAt := func(r Redirect) bool {
			return strings.HasSuffix(dirs[i].Path, r.From)
		}
		if at := slices.IndexFunc(c.Redirects, isAt); at >= 0 {
			c.Add(c.Redirects[at].At.Errorf(finding.BadRedirect, "%v; remove this redirect", err))
			errs[i] = nil
		}
	}
	return cmp.Or(errs...)
}

func findObstacle(top string, dir Dir) error {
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
