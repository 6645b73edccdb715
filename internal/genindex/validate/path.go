package validate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// find returns a search that has found the documents at one path. Trees holds a fresh one for each tree so far.
func (q Request) find(w *settings.Workspace, arg string, trees map[string]*search) (*search, error) {
	if arg == "-" && q.Kind == nil {
		return nil, errors.New("standard input has no name to know it by; pass --kind")
	} else if arg == "-" {
		stdin := file{kind: q.Kind, name: finding.Stdin, stdin: q.Stdin}
		return &search{workspace: w, top: w.Root, files: []file{stdin}}, nil
	}
	// Within the root, links are left for the tree's rules to judge. One that the user names elsewhere is followed.
	abs := disk.Abs(w.WorkDir, arg)
	info, err := os.Lstat(abs)
	if err == nil && !disk.Within(w.Root, abs) {
		abs, _ = filepath.EvalSymlinks(abs)
		if info, err = os.Lstat(abs); err != nil {
			return nil, fmt.Errorf(`%s is a symlink to no file; to read a pipe, pass "-"`, arg)
		}
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", arg, errors.Unwrap(err))
	}
	if root := settings.FindRoot(abs); root != "" && !w.RootIsGiven() {
		if w, err = w.At(root); err != nil {
			return nil, err
		}
	}
	s := search{workspace: w, top: w.Root}
	isInside := disk.Within(w.Root, abs)
	switch {
	case isInside && w.FS != nil:
		if trees[w.Root] == nil {
			if _, err := w.GitHubRepo(); err != nil {
				w = w.WithoutGitHub() // its variables are at fault, but they are not the tree
			}
			c, err := catalogue.Load(w, nil)
			if err != nil {
				return nil, err
			}
			trees[w.Root] = newSearch(c)
		}
		s = *trees[w.Root]
	case !isInside && info.IsDir():
		s.top = abs
	case !isInside:
		s.top = filepath.Dir(abs)
	}
	if !s.add(disk.RelSlash(s.top, abs), q.Kind) {
		return nil, fmt.Errorf("cannot tell by its name what %s is; pass --kind", arg)
	}
	return &s, nil
}

// refusals returns what would fail generating, at or below the path that was searched.
func (s *search) refusals() (log finding.Log) {
	if s.catalogue == nil {
		return log
	}
	for _, f := range s.catalogue.Findings {
		if layout.Within(s.start, f.Path) && finding.Fails([]finding.Finding{f}, s.workspace.IsStrict()) {
			log.Add(f)
		}
	}
	log.Err = s.catalogue.FirstErr(slices.DeleteFunc(slices.Clone(s.catalogue.Recipes), func(r *recipe.Recipe) bool {
		return !layout.Within(s.start, r.Dir)
	}))
	return log
}

// report returns a log as the tree's policy has it, with its paths from w's root.
func (s *search) report(w *settings.Workspace, log finding.Log) finding.Log {
	log.Findings = s.workspace.Adjust(log.Findings)
	for i, f := range log.Findings {
		if f.Recipe == finding.AllRecipes { // it is in a schema, and so in the tree
			f.Path = filepath.Join(s.workspace.Root, f.Path)
		}
		log.Findings[i].Path = s.pathFrom(w.Root, f.Path)
	}
	return log
}

func (s *search) pathFrom(root, name string) string {
	if name == finding.Stdin {
		return name
	}
	return disk.RelSlash(root, disk.Abs(s.top, name))
}
