package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Resolve returns the file that writing to path must replace, so
// that a symlink stays one. The file need not exist, but if it does, it must
// be a regular one.
func Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		workDir, err := WorkDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(workDir, path)
	}
	target, err := Real(path)
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	return target, nil
}

// Real is [filepath.EvalSymlinks] for an absolute path whose end may be missing.
func Real(path string) (string, error) { return follow(path, 40) }

func follow(path string, linksLeft int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	dir, err := follow(filepath.Dir(path), linksLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path, nil //nolint:nilerr // not a link: simply missing
	case linksLeft == 0:
		return "", errors.New("too many links")
	}
	return follow(Abs(dir, target), linksLeft-1)
}
