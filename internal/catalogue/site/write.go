package site

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/disk"
)

// A Tally counts the files of a site.
type Tally struct{ Written, Current int }

// write does the job, on all cores. It follows no link out of the site.
// Progress is told how many directories are done.
func (j *job) write(progress func(string)) (Tally, error) {
	fsys, dirs, top := j.FS, j.dirs, j.top
	if err := os.MkdirAll(top, 0o777); err != nil {
		return Tally{}, err
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return Tally{}, err
	}
	defer root.Close()
	// A snapshot goes first: only the forwarding page beside it shows that it is a leftover.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(j.leftovers))) {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Tally{}, err
		}
	}

	var mu sync.Mutex
	var total Tally
	var done int
	var failed atomic.Bool
	errs := make([]error, len(dirs))
	iter.ForEachIdx(dirs, func(i int, _ *Dir) {
		w := writer{fsys: fsys, site: root}
		defer w.leave()
		for _, f := range dirs[i].Files {
			name := dirs[i].Path + f.Name
			if !failed.Load() {
				if err := w.put(name, f); err != nil {
					errs[i] = fmt.Errorf("cannot write %s: %w", filepath.Join(top, name), err)
					failed.Store(true)
				}
			}
		}
		mu.Lock()
		defer mu.Unlock()
		total.Written, total.Current, done = total.Written+w.Written, total.Current+w.Current, done+1
		progress(fmt.Sprintf("staged %d of %d directories", done, len(dirs)))
	})
	return total, cmp.Or(errs...)
}

// A writer keeps open the directory that it last wrote in.
type writer struct {
	Tally
	fsys fs.FS
	site *os.Root

	dir   *os.Root
	path  string   // of dir
	isNew bool     // it has made dir, so there is nothing to compare with
	swept []string // the directories that it has cleared of a killed run's files
}

func (w *writer) enter(dir string) (err error) {
	if w.dir != nil && w.path == dir {
		return nil
	}
	w.leave()
	w.isNew = w.site.Mkdir(dir, 0o777) == nil
	if !w.isNew {
		err = w.site.MkdirAll(dir, 0o777)
	}
	w.path = dir
	if err == nil {
		w.dir, err = w.site.OpenRoot(dir)
	}
	return err
}

func (w *writer) leave() {
	if w.dir == nil {
		return
	}
	if !w.isNew && !slices.Contains(w.swept, w.path) {
		w.swept = append(w.swept, w.path)
		disk.Sweep(filepath.Join(w.site.Name(), w.path))
	}
	w.dir.Close()
	w.dir = nil
}

func (w *writer) put(name string, f File) error {
	if err := w.enter(path.Dir(name)); err != nil {
		return err
	}
	content, err := f.Open(w.fsys)
	if err != nil {
		return err
	}
	defer content.Close()
	size, mode := int64(len(f.Content)), fs.FileMode(0o666)
	if file, ok := content.(fs.File); ok {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		size = info.Size()
		if isExecutable(info.Mode()) {
			mode = 0o777
		}
	}

	name = path.Base(name)
	if !w.isNew {
		old, err := w.dir.Lstat(name)
		looksCurrent := err == nil && old.Mode().IsRegular() && old.Size() == size && isExecutable(old.Mode()) == isExecutable(mode)
		if looksCurrent && w.holds(name, content) {
			w.Current++
			return nil
		}
		if _, err := content.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	w.Written++
	return disk.Copy(w.dir, name, mode, content)
}

func isExecutable(mode fs.FileMode) bool { return mode&0o111 != 0 }

// holds reports whether the file called name has the content. One that cannot be read has not.
func (w *writer) holds(name string, content io.Reader) bool {
	old, err := w.dir.Open(name)
	if err != nil {
		return false
	}
	defer old.Close()
	same, _ := disk.Equal(old, content)
	return same
}
