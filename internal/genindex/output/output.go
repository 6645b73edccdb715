// Package output is the two generated files as they stand on disk: where they
// are, whether they are current, and how they differ if not.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/treeschema"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/fspath"
	"github.com/vivarium-tools/genindex/internal/safewrite"
)

// A File is one output.
type File struct {
	Path   string   // absolute, as the settings give it
	Target string   // Path with its links resolved
	Want   [][]byte // what it should hold, in pieces
}

// A Pair is recipes.json and projects.json.
type Pair [2]File

// Locate returns the outputs in dir, for the tree at the link-free path root.
// It refuses a place where writing would do harm.
func Locate(root, dir string) (Pair, error) {
	var pair Pair
	realDir, err := safewrite.Real(dir)
	if err != nil {
		return pair, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	for i, name := range []string{layout.Recipes, layout.Projects} {
		path := filepath.Join(dir, name)
		target, err := safewrite.Resolve(filepath.Join(realDir, name))
		switch {
		case err != nil:
			return pair, err
		case !fspath.Within(root, target) && !fspath.Within(realDir, target):
			return pair, fmt.Errorf("%s is a symlink that leads out of the root; remove it, or name the place with --out", path)
		case isInput(root, target):
			return pair, fmt.Errorf("writing %s would replace an input, %s; choose another --out", name, fspath.Rel(root, target))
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
	for _, input := range []string{layout.Overlay, layout.Settings, treeschema.Path(schema.Index)} {
		input = filepath.Join(root, input)
		other, err := os.Stat(input)
		if err == nil && statErr == nil && os.SameFile(info, other) {
			return true
		}
		// An input that is absent would be read on the next run.
		if err != nil && statErr != nil {
			if resolved, _ := safewrite.Real(input); resolved == target {
				return true
			}
		}
	}
	return false
}

// Stale returns the files that do not hold what they should.
func (p Pair) Stale() ([]File, error) {
	var stale []File
	for _, f := range p {
		current, err := f.isCurrent()
		if err != nil {
			return nil, err
		}
		if !current {
			stale = append(stale, f)
		}
	}
	return stale, nil
}

// Write replaces the files that are stale.
func (p Pair) Write(stale []File) error {
	var files []safewrite.File
	for _, f := range stale {
		files = append(files, safewrite.File{Path: f.Target, More: f.Want})
	}
	if err := safewrite.Write(files...); err != nil {
		return err
	}
	dirs := []string{filepath.Dir(p[0].Path), filepath.Dir(p[0].Target), filepath.Dir(p[1].Target)}
	for _, dir := range slices.Compact(dirs) {
		safewrite.Sweep(dir)
	}
	return nil
}

// isCurrent reports whether f holds what it should, CRLF line ends aside.
// It reads a piece at a time, so a file of any size costs no memory.
func (f File) isCurrent() (bool, error) {
	file, err := os.Open(f.Target)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()

	want, buf := remainder{next: f.Want}, make([]byte, 32<<10)
	for held := 0; ; {
		n, err := file.Read(buf[held:])
		if errors.Is(err, io.EOF) {
			return want.isEmpty() && held == 0, nil
		} else if err != nil {
			return false, err
		}
		piece, split := bytes.CutSuffix(buf[:held+n], []byte("\r")) // its LF may be in the next piece
		if bytes.IndexByte(piece, '\r') >= 0 {
			piece = bytes.ReplaceAll(piece, crlf, lf)
		}
		if !want.cut(piece) {
			return false, nil
		}
		held = 0
		if split {
			buf[0], held = '\r', 1
		}
	}
}

// A remainder is what is left of a content in pieces.
type remainder struct {
	piece []byte
	next  [][]byte
}

func (r *remainder) isEmpty() bool {
	for len(r.piece) == 0 && len(r.next) > 0 {
		r.piece, r.next = r.next[0], r.next[1:]
	}
	return len(r.piece) == 0
}

// cut takes prefix off r, and reports whether r started with it.
func (r *remainder) cut(prefix []byte) bool {
	for len(prefix) > 0 && !r.isEmpty() {
		n := min(len(prefix), len(r.piece))
		if !bytes.Equal(prefix[:n], r.piece[:n]) {
			return false
		}
		prefix, r.piece = prefix[n:], r.piece[n:]
	}
	return len(prefix) == 0
}

var crlf, lf = []byte("\r\n"), []byte("\n")
