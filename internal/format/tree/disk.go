package tree

import (
	"io/fs"
	"os"
	"syscall"
)

// A Disk is the directory with the given absolute path. Unlike [os.DirFS], it takes names that are not UTF-8.
// It need not confine paths: this package resolves links itself, and asks only for paths that have none.
type Disk string

func (d Disk) join(name string) string { return string(d) + string(os.PathSeparator) + name }

// Open implements [fs.FS]. It does not wait, should the file have become a FIFO since it was listed.
func (d Disk) Open(name string) (fs.File, error) {
	return os.OpenFile(d.join(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// ReadDir implements [fs.ReadDirFS].
func (d Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.join(name)) }

// Lstat implements [fs.ReadLinkFS].
func (d Disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.join(name)) }

// ReadLink implements [fs.ReadLinkFS].
func (d Disk) ReadLink(name string) (string, error) { return os.Readlink(d.join(name)) }
