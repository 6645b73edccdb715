package stage

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
)

// write does the job on all cores, and then records it. It follows no link out of the site.
func (j *job) write(progress func(string)) (written, current int, err error) {
	if err := os.MkdirAll(j.top, 0o777); err != nil {
		return 0, 0, err
	}
	root, err := os.OpenRoot(j.top)
	if err != nil {
		return 0, 0, err
	}
	defer root.Close()

	var done atomic.Int64
	writers := iter.Map(j.dirs, func(dir *site.Dir) *writer {
		w := &writer{fsys: j.FS, site: root, sums: map[string]string{}}
		w.putAll(*dir)
		if progress != nil {
			progress(fmt.Sprintf("staged %d of %d directories", done.Add(1), len(j.dirs)))
		}
		return w
	})
	staged := record{Version: recordVersion, Files: map[string]string{}}
	if slices.ContainsFunc(writers, func(w *writer) bool { return w.err != nil }) {
		maps.Copy(staged.Files, j.record.Files) // some may not have been replaced
	}
	for _, w := range writers {
		maps.Copy(staged.Files, w.sums)
		written = written + w.written
		current = current + len(w.sums) - w.written
		err = cmp.Or(err, w.err)
	}
	f, encodeErr := staged.file()
	last := writer{fsys: j.FS, site: root, sums: map[string]string{}}
	last.putAll(site.Dir{Files: []site.File{f}})
	return written, current, cmp.Or(err, encodeErr, last.err)
}

// A writer keeps open the directory that it last wrote in.
type writer struct {
	fsys fs.FS
	site *os.Root

	sums    map[string]string // of the files that are in place
	written int
	err     error

	dir   *os.Root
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

func (w *writer) put(name string, f site.File) error {
	if err := w.enter(path.Dir(name)); err != nil {
		return err
	}
	content, err := f.Open(w.fsys)
	if err != nil {
		return err
	}
	defer content.Close()
	mode := fs.FileMode(0o666)
	if file, ok := content.(fs.File); ok {
		if info, err := file.Stat(); err == nil && isExecutable(info.Mode()) {
			mode = 0o777
		}
	}
	sum, err := site.SumOf(content)
	if err == nil && (w.isNew || !w.holds(path.Base(name), mode, sum)) {
		w.written++
		err = disk.Copy(w.dir, path.Base(name), mode, content)
	}
	if err == nil {
		w.sums[name] = sum
	}
	return err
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
