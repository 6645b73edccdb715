package suite

import (
	"cmp"
	"errors"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// changes are the files that differ from a commit, by their paths from the root.
type changes []string

// git runs Git at the root, and returns what it has printed.
func (s *Suite) git(args ...string) (string, error) {
	out, err := exec.Command("git", append([]string{"-C", s.plan.Root}, args...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// findChanges compares the working tree with the merge base of HEAD and --changed-since.
func (s *Suite) findChanges() (changes, error) {
	if _, err := s.git("rev-parse", "--verify", "HEAD"); err != nil {
		return nil, finding.Failure{
			Cause: "--changed-since needs git, and a checkout with a commit", Evidence: []string{err.Error()},
		}
	}
	base, err := s.git("merge-base", "--end-of-options", s.ChangedSince, "HEAD")
	if err != nil {
		return nil, finding.Failure{
			Cause: finding.Quote(s.ChangedSince) + " is unknown here, or has no merge base with HEAD",
			Cure:  `check the name, and fetch the whole history, as actions/checkout does with "fetch-depth: 0"`,
		}
	}
	edited, editedErr := s.git("diff", "--name-only", "--no-renames", "--relative", "-z", base, "--")
	added, addedErr := s.git("ls-files", "--others", "--exclude-standard", "-z")
	return strings.FieldsFunc(edited+added, func(r rune) bool { return r == 0 }), cmp.Or(editedErr, addedErr)
}

// touch reports whether a path is, holds or lies in one of the changes. Git names a submodule as a whole.
func (c changes) touch(name string) bool {
	return slices.ContainsFunc(c, func(changed string) bool {
		return layout.Within(name, changed) || layout.Within(path.Clean(changed), name)
	})
}

// hasChanged reports whether --changed-since takes a recipe for changed. Without that, all are.
func (s *Suite) hasChanged(r *recipe.Recipe) bool {
	own := s.changes
	if s.Publish != nil { // the snapshot is what it writes
		own = slices.DeleteFunc(slices.Clone(own), func(name string) bool {
			return name == r.Files.Join(layout.Snapshot)
		})
	}
	if s.ChangedSince == "" || own.touch(r.Dir) || own.touch(r.Files.Real) {
		return true
	} else if s.Publish != nil {
		return false
	}
	isServed := func(name string) bool { return s.AllPages && s.plan.IsServedWith(r, name) }
	isLinked := func(f site.File) bool { return own.touch(f.Source) }
	return s.layerHasChanged(r.Layer) || slices.ContainsFunc(own, isServed) ||
		slices.ContainsFunc(s.plan.FilesOf(r), isLinked)
}

// layerHasChanged reports whether the settings have, or a file of a layer that is in no recipe.
func (s *Suite) layerHasChanged(number int) bool {
	return slices.ContainsFunc(s.changes, func(name string) bool {
		l, entry := s.plan.LayerOf(name)
		if l == nil || l.Number != number {
			return name == layout.Settings
		}
		wasRecipe := layout.MayBeRecipe(entry) &&
			slices.ContainsFunc([]string{layout.Metadata, layout.Readme}, func(own string) bool {
				return slices.Contains(s.changes, path.Join(l.Real, entry, own))
			})
		return s.plan.BySlug[entry] == nil && !wasRecipe
	})
}

// dropUnchanged leaves a run only what has changed. Publishing still needs a snapshot of each recipe.
func (s *Suite) dropUnchanged() (err error) {
	if s.ChangedSince != "" {
		s.changes, err = s.findChanges()
	}
	if s.ChangedSince == "" || s.Publish != nil {
		return err
	}
	all := len(s.items)
	s.items = slices.DeleteFunc(s.items, func(i item) bool {
		if i.recipe == nil {
			return !s.layerHasChanged(i.result.Layer) && !s.changes.touch(i.result.Dir)
		}
		return !s.hasChanged(i.recipe)
	})
	s.Unchanged = all - len(s.items)
	return err
}
