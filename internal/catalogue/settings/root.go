package settings

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/fspath"
)

// FindRoot returns the nearest directory, from the absolute path dir upward,
// that is the root of a tree, or "".
func FindRoot(dir string) string {
	for !isRoot(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// isRoot reports whether dir has a src/layer*_* directory.
func isRoot(dir string) bool {
	entries, _ := os.ReadDir(filepath.Join(dir, layout.Source)) // what cannot be listed is no tree
	for _, e := range entries {
		if _, ok := layout.Layer(e.Name()); ok && !e.Type().IsRegular() {
			return true
		}
	}
	return false
}

// givenRoot returns the link-free root that --root names.
func givenRoot(workDir, given string) (string, error) {
	root, err := filepath.EvalSymlinks(fspath.Abs(workDir, given))
	if err != nil {
		return "", fmt.Errorf("--root: %w", err)
	}
	if !isRoot(root) {
		return "", fmt.Errorf("--root %s is not a Vivarium tree: it has no src/layer*_* directory", given)
	}
	return root, nil
}
