package disk

import (
	"cmp"
	"errors"
	"fmt"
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
	staged := make([]string, len(files))
	defer func() {
		for _, name := range staged {
			if name != "" {
				_ = os.Remove(name) // the next Sweep tries again
			}
		}
	}()
	// Stage all files first, so that a full disk leaves the old set.
	for i, f := range files {
		if err := f.stage(&staged[i]); err != nil {
			return f.wrap(err)
		}
	}
	for i, f := range files {
		if err := f.commit(&staged[i]); err != nil {
			return f.wrap(err)
		}
	}
	return nil
}

// WriteAndSweep is [Write] for files that share a directory, and then sweeps that.
func WriteAndSweep(files ...File) error {
	err := Write(files...)
	if err == nil {
		Sweep(filepath.Dir(files[0].Path))
	}
	return err
}

// stage writes f beside its place, and sets name as soon as there is a file to remove.
func (f File) stage(name *string) error {
	dir := filepath.Dir(f.Path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// os.CreateTemp would give 0600, and the umask cannot be read to mend that.
	tmp, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf(stagedFormat, rand.Uint64())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*name = tmp.Name()
	if old, statErr := os.Stat(f.Path); statErr == nil {
		err = tmp.Chmod(old.Mode())
	}
	if err == nil {
		_, err = tmp.Write(f.Data)
	}
	return cmp.Or(err, tmp.Close())
}

// commit renames the staged file into place, staging it again if another run has swept it.
func (f File) commit(name *string) error {
	for tries := 1; ; tries++ {
		err := retryWhileBusy(func() error { return os.Rename(*name, f.Path) }, isBusy)
		if err == nil {
			*name = ""
		}
		if !errors.Is(err, fs.ErrNotExist) || tries == maxStagings {
			return err
		}
		if err := f.stage(name); err != nil {
			return err
		}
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
