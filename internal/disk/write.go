package disk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// This file replaces files so that no reader, crash or full disk ever
// sees half of one.
//
// It does not wait for the disk: what it writes can be made again, so it guards
// against failures of the process, not of the power.

const (
	stagedPattern = ".genindex-*.tmp"
	stagedFormat  = ".genindex-%016x.tmp"

	// maxStagings bounds the tries at one file. Each other run sweeps only once.
	maxStagings = 100
)

// A File is the content for a path that [Resolve] has returned.
type File struct {
	Path string
	Data []byte
}

// Write replaces the files, and makes their directories if need be. A file
// keeps its mode, and a new one gets 0666 less the umask.
func Write(files ...File) error {
	var staged []*replacement
	// Stage all files first, so that a full disk leaves the old set.
	for _, f := range files {
		if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
			return f.wrap(err)
		}
		dir, err := os.OpenRoot(filepath.Dir(f.Path))
		if err != nil {
			return f.wrap(err)
		}
		defer dir.Close()
		r := &replacement{
			dir: dir, name: filepath.Base(f.Path), mode: 0o666, keepsMode: true, content: bytes.NewReader(f.Data),
		}
		defer r.discard()
		if err := r.stage(); err != nil {
			return f.wrap(err)
		}
		staged = append(staged, r)
	}
	for i, r := range staged {
		if err := r.commit(); err != nil {
			return files[i].wrap(err)
		}
	}
	return nil
}

// Copy replaces the file called name, directly in dir, with all of content. It gets mode less the umask.
func Copy(dir *os.Root, name string, mode fs.FileMode, content io.ReadSeeker) error {
	r := &replacement{dir: dir, name: name, mode: mode, content: content}
	defer r.discard()
	if err := r.stage(); err != nil {
		return err
	}
	return r.commit()
}

// WriteAndSweep is [Write] for files that share a directory, and then sweeps that.
func WriteAndSweep(files ...File) error {
	err := Write(files...)
	if err == nil {
		Sweep(filepath.Dir(files[0].Path))
	}
	return err
}

// A replacement is the new content of one file.
type replacement struct {
	dir       *os.Root
	name      string
	mode      fs.FileMode
	keepsMode bool // that of the old file, if there is one
	content   io.ReadSeeker
	staged    string // the file that holds it meanwhile, or ""
}

func (r *replacement) stage() error {
	r.staged = fmt.Sprintf(stagedFormat, rand.Uint64())
	// os.CreateTemp would give 0600, and the umask cannot be read to mend that.
	f, err := r.dir.OpenFile(r.staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, r.mode)
	if err != nil {
		return err
	}
	if err := r.fill(f); err != nil {
		f.Close()
		return err
	}
	return f.Close()
}

func (r *replacement) fill(staged *os.File) error {
	if r.keepsMode {
		if old, err := r.dir.Stat(r.name); err == nil {
			if err := staged.Chmod(old.Mode()); err != nil {
				return err
			}
		}
	}
	if _, err := r.content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(staged, r.content)
	return err
}

// commit renames the staged file into place, staging it again if another run has swept it.
func (r *replacement) commit() error {
	for tries := 1; ; tries++ {
		err := retryWhileBusy(func() error { return r.dir.Rename(r.staged, r.name) }, isBusy)
		if err == nil {
			r.staged = ""
		}
		if !errors.Is(err, fs.ErrNotExist) || tries == maxStagings {
			return err
		}
		if err := r.stage(); err != nil {
			return err
		}
	}
}

func (r *replacement) discard() {
	if r.staged != "" {
		_ = r.dir.Remove(r.staged) // the next Sweep tries again
	}
}

// retryWhileBusy tries again, for about a second, while a file is busy. On Windows, a
// virus scanner or a site's watcher keeps one from being replaced while it reads.
func retryWhileBusy(try func() error, busy func(error) bool) error {
	err := try()
	for pause := time.Millisecond; err != nil && busy(err) && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = try()
	}
	return err
}

// wrap names the file that the user knows, in place of the staged one.
func (f File) wrap(err error) error {
	return fmt.Errorf("cannot write %s: %w", f.Path, cmp.Or(errors.Unwrap(err), err))
}

// Sweep removes from dir the staged files that a killed run has left. It does
// what it can: the files that matter are in place whether or not it succeeds.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if ok, _ := filepath.Match(stagedPattern, e.Name()); ok && !e.IsDir() {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
