package output

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// locate returns the two outputs, with their links resolved. It refuses a place where writing would do harm.
func locate(root, dir string) (pair [2]file, err error) {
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
			return pair,
				fmt.Errorf("%s is a symlink that leads out of the root; remove it, or name the place with --out", path)
		case isInput(root, target):
			return pair,
				fmt.Errorf("writing %s would replace an input, %s; choose another --out", name, disk.Rel(root, target))
		case target == pair[0].target:
			return pair, fmt.Errorf("both outputs lead to %s; remove the symlink", target)
		}
		pair[i] = file{path: path, target: target}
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
