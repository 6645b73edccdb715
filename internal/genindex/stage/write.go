package stage

import (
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

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
)

// counts says what has become of the planned files.
type counts struct{ written, current int }

// write does the job on all cores, and then records it. It follows no link out of the site.
// If it fails or is stopped, its journal stays for the next run.
func (j *job) write(progress func(string)) (c counts, err error) {
	if err := os.MkdirAll(j.top, 0o777); err != nil {
		return c, err
	}
	root, err := os.OpenRoot(j.top)
	if err != nil {
		return c, err
	}
	defer root.Close()
	own := &journal{top: j.top}
	var done atomic.Int64
	writers := iter.Map(j.dirs, func(dir *site.Dir) *writer {
		w := &writer{fsys: j.FS, site: root, claim: own.add, sums: map[string]string{}}
		w.putAll(*dir)
		if progress != nil {
			progress(fmt.Sprintf("staged %d of %d directories", done.Add(1), len(j.dirs)))
		}
		return w
	})
	j.journals = append(j.journals, own.close())

	staged := record{Version: recordVersion, Files: map[string]string{}}
	for _, w := range writers {
		if w.err != nil {
			return c, w.err
		}
		maps.Copy(staged.Files, w.sums)
		c.written += w.written
	}
	c.current = len(staged.Files) - c.written
	if err := staged.write(root); err != nil {
		return c, err
	}
	for _, name := range j.journals {
		_ = os.Remove(name) // another run may have done so, and one that stays only repeats the record
	}
	return c, nil
}

// A writer keeps open the directory that it last wrote in.
type writer struct {
	fsys  fs.FS
	site  *os.Root
	claim func(claim) error // is called before anything is made for a file

	sums    map[string]string // of the files that are in place
	written int
	err     error

	dir   *os.Root // nil if it is in none
	path  string   // of dir
	isNew bool     // it has made dir, so there is nothing to compare with
	swept []string // the directories that it has cleared of a killed run's files
}

func (w *writer) putAll(dir site.Dir) {
	defer w.leave()
	for _, f := range dir.Files {
		if err := w.put(dir.Path+f.Name, f); err != nil {
			w.err = fmt.Errorf("cannot write %s: %w", filepath.Join(w.site.Name(), dir.Path, f.Name), err)
			return
		}
	}
}

// enter opens a directory. If that is missing, it first calls beforeMaking.
func (w *writer) enter(dir string, beforeMaking func() error) (err error) {
	if w.dir != nil && w.path == dir {
		return nil
	}
	w.leave()
	w.path = dir
	w.dir, err = w.site.OpenRoot(dir)
	w.isNew = errors.Is(err, fs.ErrNotExist)
	if !w.isNew {
		return err
	}
	if err := beforeMaking(); err != nil {
		return err
	}
	if err := w.site.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	w.dir, err = w.site.OpenRoot(dir)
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

func (w *writer) put(name string, f site.File) error {
	content, err := f.Open(w.fsys)
	if err != nil {
		return err
	}
	defer content.Close()
	sum, err := site.SumOf(content)
	if err != nil {
		return err
	}
	w.sums[name] = sum
	addClaim := sync.OnceValue(func() error { return w.claim(claim{name, sum}) })
	if err := w.enter(path.Dir(name), addClaim); err != nil {
		return err
	}
	mode := modeOf(content)
	if !w.isNew && w.holds(path.Base(name), mode, sum) {
		return nil
	}
	if err := addClaim(); err != nil {
		return err
	}
	w.written++
	return disk.Copy(w.dir, path.Base(name), mode, content)
}

// modeOf returns the mode for a copy, which keeps only the run bit of a file.
func modeOf(content io.Reader) fs.FileMode {
	if file, ok := content.(fs.File); ok {
		if info, err := file.Stat(); err == nil && isExecutable(info.Mode()) {
			return 0o777
		}
	}
	return 0o666
}

func isExecutable(mode fs.FileMode) bool { return mode&0o111 != 0 }

// holds reports whether the file called name is current. One that cannot be read is not.
func (w *writer) holds(name string, mode fs.FileMode, sum string) bool {
	info, err := w.dir.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || isExecutable(info.Mode()) != isExecutable(mode) {
		return false
	}
	old, err := w.dir.Open(name)
	if err != nil {
		return false
	}
	defer old.Close()
	oldSum, err := site.SumOf(old)
	return err == nil && oldSum == sum
}
