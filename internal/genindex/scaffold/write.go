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

// write makes a recipe's directory and replaces the shared files, or else leaves nothing behind.
func write(dir newDir, shared []disk.File) error {
	newParents := missingAbove(dir.path)
	for _, f := range shared {
		newParents = append(newParents, missingAbove(f.Path)...)
	}
	err := dir.write()
	if err != nil {
		err = fmt.Errorf("cannot make %s: %w", dir.path, err)
	} else if err = disk.Write(shared...); err != nil {
		_ = os.RemoveAll(dir.path) // the error that led here is the one to report
	}
	if err != nil {
		slices.SortFunc(newParents, func(a, b string) int { return len(b) - len(a) })
		for _, parent := range newParents {
			_ = os.Remove(parent) // another run may have put something there
		}
	}
	return err
}

// missingAbove returns the directories above an absolute path that do not exist.
func missingAbove(path string) (missing []string) {
	for above := range disk.Upward(filepath.Dir(path)) {
		if _, err := os.Lstat(above); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, above)
		}
	}
	return missing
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
