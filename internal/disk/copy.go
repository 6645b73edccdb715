package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
)

// Copy replaces the file called name, directly in dir, with all that r holds. It gets mode less the umask.
func Copy(dir *os.Root, name string, mode fs.FileMode, r io.ReadSeeker) error {
	for tries := 1; ; tries++ {
		if _, err := r.Seek(0, io.SeekStart); err != nil {
			return err
		}
		err := copyOnce(dir, name, mode, r)
		if isSwept := errors.Is(err, fs.ErrNotExist); !isSwept || tries == maxStagings {
			return err
		}
	}
}

func copyOnce(dir *os.Root, name string, mode fs.FileMode, r io.Reader) error {
	staged := fmt.Sprintf(stagedFormat, rand.Uint64())
	f, err := dir.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, r)
	if err = cmp.Or(err, f.Close()); err == nil {
		err = retryWhileBusy(func() error { return dir.Rename(staged, name) }, isBusy)
	}
	if err != nil {
		_ = dir.Remove(staged) // the next Sweep tries again
	}
	return err
}
