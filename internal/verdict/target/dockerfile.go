package target

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// findDockerfile returns the file that a manifest names, which may not lie outside its repository.
func findDockerfile(manifest, name string) (string, error) {
	if name == "" {
		return "", fmt.Errorf(`--build needs a "dockerfile" in [layer2] or [layer3] of %s`, manifest)
	}
	root, err := repositoryOf(manifest)
	if err != nil {
		return "", err
	}
	leadsOut := fmt.Errorf("the dockerfile %s leads out of the repository, %s; give a path from its root",
		finding.Quote(name), root)
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", leadsOut
	}
	written := disk.Abs(root, filepath.FromSlash(name))
	file, err := filepath.EvalSymlinks(written)
	if err != nil {
		return "", fmt.Errorf("the dockerfile %s is not in %s: %w", finding.Quote(name), root, errors.Unwrap(err))
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(written)) // the context
	if err != nil {
		return "", err
	}
	if !disk.Within(root, file) || !disk.Within(root, dir) {
		return "", leadsOut
	}
	info, err := os.Stat(file)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, filepath.Base(written)), tree.Regular(written, info.Mode())
}

// repositoryOf returns the link-free directory that holds the manifest's .vivarium.
// For a manifest elsewhere, that is the checkout which it is in, or else its own directory.
func repositoryOf(manifest string) (string, error) {
	workDir, err := disk.WorkDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(disk.Abs(workDir, manifest))
	if filepath.Base(dir) == path.Dir(layout.Manifest) {
		return filepath.EvalSymlinks(filepath.Dir(dir))
	}
	return filepath.EvalSymlinks(cmp.Or(disk.Checkout(dir), dir))
}
