//go:build unix

package tree

import (
	"io/fs"
	"os"
	"syscall"
)

// openFile neither waits nor follows a link, should the file have changed since
// it was listed. O_NONBLOCK also spares package os four calls to fcntl.
func openFile(path string) (fs.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
}
