//go:build unix

package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// A rawFile is a file descriptor. An [os.File] has a finalizer, locks and a
// place in the poller, which cost as much as reading a small file does.
type rawFile struct {
	fd   int
	path string
}

// openFile neither waits nor follows a link, should the file have changed since it was listed.
func openFile(path string) (fs.File, error) {
	f := &rawFile{path: path}
	var err error
	f.fd, err = f.call("open", func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// call makes a system call, again if a signal interrupts it.
func (f *rawFile) call(op string, do func() (int, error)) (int, error) {
	for {
		n, err := do()
		if err == nil {
			return n, nil
		} else if !errors.Is(err, syscall.EINTR) {
			return 0, &fs.PathError{Op: op, Path: f.path, Err: err}
		}
	}
}

func (f *rawFile) Read(p []byte) (int, error) {
	n, err := f.call("read", func() (int, error) { return syscall.Read(f.fd, p) })
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return n, err
}

func (f *rawFile) Seek(offset int64, whence int) (int64, error) {
	return syscall.Seek(f.fd, offset, whence)
}

func (f *rawFile) Stat() (fs.FileInfo, error) { return os.Lstat(f.path) }

func (f *rawFile) Close() error {
	fd := f.fd
	f.fd = -1 // the number may be another file's by a second Close
	return syscall.Close(fd)
}
