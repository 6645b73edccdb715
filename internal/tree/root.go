package tree

import (
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/layout"
)

// FindRoot returns the nearest directory, from the absolute path dir upward,
// that is the root of a tree, or "".
func FindRoot(dir string) string {
	for !IsRoot(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// IsRoot reports whether dir has a src/layer*_* directory.
func IsRoot(dir string) bool {
	entries, _ := os.ReadDir(filepath.Join(dir, layout.Source)) // what cannot be listed is no tree
	for _, e := range entries {
		if _, ok := layout.Layer(e.Name()); ok && !e.Type().IsRegular() {
			return true
		}
	}
	return false
}

// WorkDir returns the current directory without links, so that ".." from it
// means to us what it means to the system.
func WorkDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Abs returns path, taken from the absolute directory dir if it is relative.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Rel returns the way from dir to path, or path itself where there is none.
func Rel(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel
	}
	return path
}

// Within reports whether the absolute path is dir or lies below it.
func Within(dir, path string) bool { return filepath.IsLocal(Rel(dir, path)) }
