// Package stage copies what a tree publishes into a built site.
package stage

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/parallel"
	"github.com/vivarium-tools/genindex/internal/safewrite"
)

// A Tally counts the files of a site.
type Tally struct{ Written, Current int }

// Write puts the directories into the site at top, on all cores. It deletes nothing,
// and follows no link out of the site. Progress is told how many are done.
func Write(fsys fs.FS, dirs []publish.Dir, top string, progress func(done int)) (Tally, error) {
	if err := os.MkdirAll(top, 0o777); err != nil {
		return Tally{}, err
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return Tally{}, err
	}
	defer root.Close()

	var mu sync.Mutex
	var total Tally
	var done int
	var failed atomic.Bool
	errs := make([]error, len(dirs))
	parallel.For(len(dirs), func(i int) {
		w := writer{fsys: fsys, site: root}
		defer w.leave()
		for _, f := range dirs[i].Files {
			name := dirs[i].Path + "/" + f.Name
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
		progress(done)
	})
	return total, cmp.Or(errs...)
}

// A writer keeps open the directory that it last wrote in.
type writer struct {
	Tally
	fsys fs.FS
	site *os.Root

	dir   *os.Root
	path  string // of dir
	isNew bool   // it has made dir, so there is nothing to compare with
	dirty bool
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
	if w.dirty && !w.isNew {
		safewrite.Sweep(filepath.Join(w.site.Name(), w.path))
	}
	w.dir.Close()
	w.dir, w.dirty = nil, false
}

func (w *writer) put(name string, f publish.File) error {
	if err := w.enter(path.Dir(name)); err != nil {
		return err
	}
	name = path.Base(name)
	var content io.ReadSeeker = bytes.NewReader(f.Content)
	size, mode := int64(len(f.Content)), fs.FileMode(0o666)
	if f.Source != "" {
		file, err := w.fsys.Open(f.Source)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		content, size = file.(io.ReadSeeker), info.Size()
		if isExecutable(info.Mode()) {
			mode = 0o777
		}
	}

	if !w.isNew {
		if old, err := w.dir.Lstat(name); err == nil && (f.IfNone || old.Mode().IsRegular() && old.Size() == size && isExecutable(old.Mode()) == isExecutable(mode) && w.holds(name, content)) {
			w.Current++
			return nil
		}
		if _, err := content.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	w.Written, w.dirty = w.Written+1, true
	return safewrite.Copy(w.dir, name, mode, content)
}

func isExecutable(mode fs.FileMode) bool { return mode&0o111 != 0 }

// holds reports whether the file called name has the content. One that cannot be read has not.
func (w *writer) holds(name string, content io.Reader) bool {
	old, err := w.dir.Open(name)
	if err != nil {
		return false
	}
	defer old.Close()
	same, _ := safewrite.Equal(old, content)
	return same
}
