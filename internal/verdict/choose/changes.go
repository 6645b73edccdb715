package choose

import (
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/git"
	"github.com/vivarium-tools/genindex/recipe"
)

// Changes are the files of a tree that differ from a commit.
type Changes struct {
	plan  *site.Plan
	paths []string // from the root

	hasNewRules bool // of Git's, above all layers
}

// ChangesSince compares the working tree with the merge base of HEAD and a ref.
func ChangesSince(plan *site.Plan, ref string) (Changes, error) {
	if _, err := git.Head(plan.Root); err != nil {
		return Changes{}, finding.Fail("--changed-since needs git, and a checkout with a commit", "", err.Error())
	}
	base, err := git.Run(plan.Root, "merge-base", "--end-of-options", ref, "HEAD")
	if err != nil {
		return Changes{}, finding.Failure{
			Cause: finding.Quote(ref) + " is unknown here, or has no merge base with HEAD",
			Cure:  `check the name, and fetch the whole history, as actions/checkout does with "fetch-depth: 0"`,
		}
	}
	// A file that has moved has changed both the recipe that it has left and the one that it is in.
	edited, err := git.Run(plan.Root, "diff", "--name-only", "--no-renames", "--no-relative", "-z", base, "--")
	if err != nil {
		return Changes{}, err
	}
	added, err := git.Run(plan.Root, "ls-files", "--others", "--exclude-standard", "--full-name", "-z", "--", ":/")
	if err != nil {
		return Changes{}, err
	}
	root, err := git.Run(plan.Root, "rev-parse", "--show-prefix")
	changes := Changes{plan: plan}
	for _, name := range git.Fields(edited + added) {
		if isGitRules(name) && layout.Within(path.Dir(name), path.Join(root, layout.Source)) {
			changes.hasNewRules = true
		} else if fromRoot, isInTree := strings.CutPrefix(name, root); isInTree {
			changes.paths = append(changes.paths, fromRoot)
		}
	}
	return changes, err
}

// isGitRules reports whether a file can change which files a recipe is run with, or their line ends.
func isGitRules(name string) bool {
	return path.Base(name) == ".gitignore" || path.Base(name) == ".gitattributes"
}

// Without returns the changes but for those of some files.
func (c Changes) Without(names ...string) Changes {
	c.paths = slices.DeleteFunc(slices.Clone(c.paths), func(changed string) bool {
		return slices.Contains(names, changed)
	})
	return c
}

// Touch reports whether a path is, holds or lies in one of the changes. Git names a submodule as a whole.
func (c Changes) Touch(name string) bool {
	return slices.ContainsFunc(c.paths, func(changed string) bool {
		return layout.Within(name, changed) || layout.Within(path.Clean(changed), name)
	})
}

// InRecipe reports whether a file in a recipe's directory has changed.
func (c Changes) InRecipe(r *recipe.Recipe) bool { return c.Touch(r.Dir) || c.Touch(r.Files.Real) }

// MayChangeVerdict reports whether anything has changed that a recipe is run with: its own
// files, what they link to, or what it shares with its layer.
func (c Changes) MayChangeVerdict(r *recipe.Recipe) bool {
	isChanged := func(f site.File) bool { return c.Touch(f.Source) }
	return c.InRecipe(r) || c.InLayer(r.Layer) || slices.ContainsFunc(c.plan.FilesOf(r), isChanged)
}

// MayChangePages reports whether a shared file has changed that a recipe's pages are served with.
func (c Changes) MayChangePages(r *recipe.Recipe) bool {
	return slices.ContainsFunc(c.paths, func(name string) bool { return c.plan.IsServedWith(r, name) })
}

// InLayer reports whether the settings or Git's rules have changed, or a file of a layer that is in no recipe.
func (c Changes) InLayer(number int) bool {
	if c.hasNewRules {
		return true
	}
	for _, name := range c.paths {
		if name == layout.Settings {
			return true
		}
		l, entry := c.plan.LayerOf(name)
		if l != nil && l.Number == number && c.plan.BySlug[entry] == nil && !c.wasRecipe(l, entry) {
			return true
		}
	}
	return false
}

// wasRecipe reports whether an entry of a layer is a recipe that has been removed.
func (c Changes) wasRecipe(l *recipe.Layer, entry string) bool {
	hasChanged := func(name string) bool { return slices.Contains(c.paths, path.Join(l.Real, entry, name)) }
	return layout.MayBeRecipe(entry) && (hasChanged(layout.Metadata) || hasChanged(layout.Readme))
}
