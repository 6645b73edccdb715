package site

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// This file names the products of Vivarium's build. Git ignores them, and a site needs them all the same.

// The directories that the build fills, directly in a recipe or a layer.
const (
	wheelsDir      = "wheels"
	guestsDir      = "guests"
	formicariumDir = "_formicarium"
)

// serviceWorker isolates a page that has guests.
const serviceWorker = "coi-serviceworker.js"

// isProduct reports whether the build makes a path that Git ignores.
func (p *privacy) isProduct(f ignoredPath) (bool, error) {
	dir, inDir, _ := strings.Cut(f.below, "/")
	switch {
	case isGuestDir(dir) && inDir != "":
		return p.isGuestFile(f.home, inDir, f.isDir)
	case f.isDir:
		return false, nil
	case isWheel(f.below):
		return true, nil
	case f.ignoredDir != "":
		return false, nil
	}
	return hasProductName(f.below) || p.isCompiled(path.Join(f.home, f.below)), nil
}

// holdsProducts reports whether the build fills a directory, given from its recipe or its layer.
func holdsProducts(dir string) bool { return dir == wheelsDir || isGuestDir(dir) }

func isGuestDir(dir string) bool { return dir == guestsDir || dir == formicariumDir }

func isWheel(name string) bool {
	return path.Dir(name) == wheelsDir && (path.Ext(name) == ".whl" || path.Base(name) == "manifest.json")
}

func hasProductName(name string) bool {
	names := []string{layout.Page, layout.JapanesePage, layout.Snapshot, serviceWorker}
	return slices.Contains(names, path.Base(name)) ||
		strings.HasSuffix(name, ".highlighted.html") || path.Ext(name) == ".wasm"
}

// isCompiled reports whether a script, or its map, stands beside a public TypeScript file of the same name.
func (p *privacy) isCompiled(name string) bool {
	source := TypeScriptOf(strings.TrimSuffix(name, ".map"))
	if _, err := fs.Lstat(p.fsys, source); source == "" || err != nil {
		return false
	}
	ofSource, err := p.judge(source, false)
	return err == nil && ofSource.why == "" // the walk meets the source too, and has any error then
}

// isGuestFile judges a path below a directory of guests. Beside scripts and WebAssembly, that holds programs
// and their data. So anything counts that Git would not ignore in the recipe's own directory.
func (p *privacy) isGuestFile(home, name string, isDir bool) (bool, error) {
	extension := path.Ext(strings.TrimSuffix(name, ".map"))
	if !isDir && slices.Contains([]string{".js", ".mjs", ".cjs", ".wasm"}, extension) {
		return true, nil
	}
	rule, err := p.git.RuleFor(path.Join(home, name), isDir)
	return rule == "", err
}

// mayBeBuilt reports whether the build would make a file that is missing, given from its recipe or its layer.
func mayBeBuilt(name string) bool {
	dir, _, _ := strings.Cut(name, "/")
	return hasProductName(name) || isWheel(name) || isGuestDir(dir)
}
