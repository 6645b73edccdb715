// Package disk relates the paths of the operating system to each other, and replaces files safely.
package disk

import (
	"iter"
	"os"
	"path/filepath"
)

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
	} else if path != "" && os.IsPathSeparator(path[0]) { // on Windows, \out\x starts at the top of the volume
		dir = filepath.VolumeName(dir)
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

// RelSlash is [Rel] with slashes, as the paths in a tree and in findings have.
func RelSlash(dir, path string) string { return filepath.ToSlash(Rel(dir, path)) }

// Within reports whether the absolute path is dir or lies below it.
func Within(dir, path string) bool { return filepath.IsLocal(Rel(dir, path)) }

// Upward yields the absolute directory dir and those above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

// Checkout returns the top of the Git or Sapling checkout that the absolute directory dir is in, or "".
func Checkout(dir string) string {
	for above := range Upward(dir) {
		if Exists(above, ".git") || Exists(above, ".sl") {
			return above
		}
	}
	return ""
}

// Exists reports whether dir has a file, directory or link at name.
func Exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
