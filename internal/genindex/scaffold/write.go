package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
)

// A newDir is a directory that does not exist yet, with its files.
type newDir struct {
	path  string // absolute
	files []file
}

// writeDirs makes all the directories, and those above them, or else none.
func writeDirs(dirs []newDir) (err error) {
	var parents, written []string
	defer func() {
		if err == nil {
			return
		}
		for _, dir := range written {
			_ = os.RemoveAll(dir) // the error that led here is the one to report
		}
		slices.SortFunc(parents, func(a, b string) int { return len(b) - len(a) })
		for _, dir := range parents {
			_ = os.Remove(dir) // another run may have put something there
		}
	}()
	for _, dir := range dirs {
		for above := range disk.Upward(filepath.Dir(dir.path)) {
			if _, err := os.Lstat(above); errors.Is(err, fs.ErrNotExist) {
				parents = append(parents, above)
			}
		}
		if err := dir.write(); err != nil {
			return fmt.Errorf("cannot make %s: %w", dir.path, err)
		}
		written = append(written, dir.path)
	}
	return nil
}

// write fills a hidden directory and renames it, so that no half of a recipe is ever seen. A rename replaces
// no directory.
func (d newDir) write() error {
	staged := filepath.Join(filepath.Dir(d.path), fmt.Sprintf(".genindex-new-%016x", rand.Uint64()))
	defer os.RemoveAll(staged)
	for _, f := range d.files {
		name := filepath.Join(staged, f.name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, f.content, f.mode); err != nil {
			return err
		}
	}
	return os.Rename(staged, d.path)
}
