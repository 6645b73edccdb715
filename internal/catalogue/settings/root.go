package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// FindRoot returns the root of the tree that the absolute path start is in, or "".
// The search leaves a checkout only if that is a part of the tree above it.
func FindRoot(start string) string {
	var checkouts []string
	for dir := range disk.Upward(start) {
		if IsRoot(dir) {
			if slices.ContainsFunc(checkouts, func(c string) bool { return !layout.IsPart(disk.RelSlash(dir, c)) }) {
				return ""
			}
			return dir
		}
		if disk.Exists(dir, ".git") {
			checkouts = append(checkouts, dir)
		}
	}
	return ""
}

// IsRoot reports whether dir has a numbered layer, and is not just a recipe's own sources.
func IsRoot(dir string) bool {
	if !hasLayer(dir, layout.IsNumber) {
		return false
	}
	if disk.Exists(dir, layout.Settings) || disk.Exists(dir, filepath.Dir(layout.Site)) {
		return true
	}
	for above := range disk.Upward(filepath.Dir(dir)) {
		if n, ok := layout.Layer(filepath.Base(above)); ok && layout.IsNumber(n) &&
			filepath.Base(filepath.Dir(above)) == layout.Source {
			return false
		}
	}
	return true
}

// hasLayer reports whether dir has a src/layer<N>_* directory with an N that ok accepts.
func hasLayer(dir string, ok func(n string) bool) bool {
	entries, _ := os.ReadDir(filepath.Join(dir, layout.Source)) // what cannot be listed is no tree
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		n, isLayer := layout.Layer(e.Name())
		return isLayer && ok(n) && !e.Type().IsRegular()
	})
}

// givenRoot returns the link-free root that --root names.
func givenRoot(workDir string, flags Flags) (string, error) {
	abs := disk.Abs(workDir, flags.Root)
	if flags.MayBeEmpty && IsEmpty(abs) {
		return disk.Real(abs)
	}
	root, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return "", fmt.Errorf("--root: %w", err)
	}
	if !hasLayer(root, func(string) bool { return true }) {
		return "", fmt.Errorf("--root %s is not a Vivarium tree: it has no src/layer*_* directory", flags.Root)
	}
	return root, nil
}

// IsEmpty reports whether a directory is missing, or holds only what a fresh repository does:
// a README, a licence, and hidden names such as .git.
func IsEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	isContent := func(e fs.DirEntry) bool {
		stem, _, _ := strings.Cut(strings.ToUpper(e.Name()), ".")
		return !slices.Contains([]string{"", "README", "LICENSE", "LICENCE"}, stem)
	}
	return errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, isContent)
}
