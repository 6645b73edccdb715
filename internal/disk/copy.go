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
	"sync"
)

// Copy replaces the file called name, directly in dir, with what r holds. It gets mode less the umask.
func Copy(dir *os.Root, name string, mode fs.FileMode, r io.ReadSeeker) error {
	for tries := 1; ; tries++ {
		err := copyOnce(dir, name, mode, r)
		if !errors.Is(err, fs.ErrNotExist) || tries == maxStagings {
			return err
		}
		// Another run has swept the staged file.
		if _, err := r.Seek(0, io.SeekStart); err != nil {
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
	buf := buffers.Get().(*[2][32 << 10]byte)
	defer buffers.Put(buf)
	_, err = io.CopyBuffer(struct{ io.Writer }{f}, r, buf[0][:]) // a file's own ReadFrom would make a buffer each time
	if err = cmp.Or(err, f.Close()); err == nil {
		err = retryWhileBusy(func() error { return dir.Rename(staged, name) }, isBusy)
	}
	if err != nil {
		_ = dir.Remove(staged) // the next Sweep tries again
	}
	return err
}

var buffers = sync.Pool{New: func() any { return new([2][32 << 10]byte) }}

// Equal reports whether two streams hold the same bytes.
func Equal(a, b io.Reader) (bool, error) {
	buf := buffers.Get().(*[2][32 << 10]byte)
	defer buffers.Put(buf)
	for {
		var read [2][]byte
		for i, r := range []io.Reader{a, b} {
			n, err := io.ReadFull(r, buf[i][:])
			if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
				return false, err
			}
			read[i] = buf[i][:n]
		}
		if same := bytes.Equal(read[0], read[1]); !same || len(read[0]) < len(buf[0]) {
			return same, nil
		}
	}
}
