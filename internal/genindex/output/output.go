// Package output is the two generated files as they stand on disk: where they
// are, whether they are current, and how they differ if not.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A File is one output.
type File struct {
	Path   string // absolute, as the settings give it
	Target string // Path with its links resolved
	Want   []byte // what it should hold

	old    []byte
	unread error // why there is no old content
}

// A Pair is recipes.json and projects.json.
type Pair [2]File

// Locate returns the outputs in dir, for the tree at the link-free path root.
// It refuses a place where writing would do harm.
func Locate(root, dir string) (Pair, error) {
	var pair Pair
	realDir, err := disk.Real(dir)
	if err != nil {
		return pair, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	for i, name := range []string{layout.Recipes, layout.Projects} {
		path := filepath.Join(dir, name)
		target, err := disk.Resolve(filepath.Join(realDir, name))
		switch {
		case err != nil:
			return pair, err
		case !disk.Within(root, target) && !disk.Within(realDir, target):
			return pair, fmt.Errorf("%s is a symlink that leads out of the root; remove it, or name the place with --out", path)
		case isInput(root, target):
			return pair, fmt.Errorf("writing %s would replace an input, %s; choose another --out", name, disk.Rel(root, target))
		case target == pair[0].Target:
			return pair, fmt.Errorf("both outputs lead to %s; remove the symlink", target)
		}
		pair[i] = File{Path: path, Target: target}
	}
	return pair, nil
}

func isInput(root, target string) bool {
	if layout.IsInputName(filepath.Base(target)) {
		return true
	}
	info, statErr := os.Stat(target)
	for _, input := range []string{layout.Overlay, layout.Settings, schema.Index.SchemaPath()} {
		input = filepath.Join(root, input)
		other, err := os.Stat(input)
		if err == nil && statErr == nil && os.SameFile(info, other) {
			return true
		}
		// An input that is absent would be read on the next run.
		if err != nil && statErr != nil {
			if resolved, _ := disk.Real(input); resolved == target {
				return true
			}
		}
	}
	return false
}

// Stale reads the files, and returns those that do not hold what they should, CRLF line ends aside.
func (p Pair) Stale() (stale []File, err error) {
	for _, f := range p {
		f.old, f.unread = tree.ReadPath(f.Target, document.MaxIndex)
		if _, isTooLarge := errors.AsType[finding.Finding](f.unread); f.unread != nil && !isTooLarge && !f.isMissing() {
			return nil, f.unread
		}
		if !bytes.Equal(bytes.ReplaceAll(f.old, crlf, lf), f.Want) {
			stale = append(stale, f)
		}
	}
	return stale, nil
}

func (f File) isMissing() bool { return errors.Is(f.unread, fs.ErrNotExist) }

// Write replaces the files that are stale.
func (p Pair) Write(stale []File) error {
	var files []disk.File
	for _, f := range stale {
		files = append(files, disk.File{Path: f.Target, Data: f.Want})
	}
	if err := disk.Write(files...); err != nil {
		return err
	}
	for _, f := range p {
		disk.Sweep(filepath.Dir(f.Target))
	}
	return nil
}

// Removed returns the slugs that a stale file had, and is to lose.
func (f File) Removed() []string {
	removed := slugsIn(f.old)
	for slug := range slugsIn(f.Want) {
		delete(removed, slug)
	}
	return slices.Sorted(maps.Keys(removed))
}

// slugsIn does not parse the index, which would add a third to the whole run for the sake of a summary.
func slugsIn(index []byte) map[string]bool {
	slugs := map[string]bool{}
	for _, rest := range bytes.Split(index, []byte(`"slug":`))[1:] {
		if parts := bytes.SplitN(rest, []byte(`"`), 3); len(parts) == 3 {
			slugs[string(parts[1])] = true
		}
	}
	return slugs
}

var crlf, lf = []byte("\r\n"), []byte("\n")
