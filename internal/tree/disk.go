package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A Disk is a directory on disk as an [fs.FS] that cannot be left, even if a
// file turns into a link between being listed and being opened.
type Disk struct {
	root *os.Root
}

// OpenDisk opens the directory dir.
func OpenDisk(dir string) (*Disk, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Disk{root: root}, nil
}

// Open implements [fs.FS].
func (d *Disk) Open(name string) (fs.File, error) {
	return d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// ReadDir implements [fs.ReadDirFS].
func (d *Disk) ReadDir(name string) ([]fs.DirEntry, error) {
	return os.ReadDir(filepath.Join(d.root.Name(), name))
}

// Lstat implements [fs.ReadLinkFS].
func (d *Disk) Lstat(name string) (fs.FileInfo, error) { return d.root.Lstat(name) }

// ReadLink implements [fs.ReadLinkFS].
func (d *Disk) ReadLink(name string) (string, error) { return d.root.Readlink(name) }

// Close releases the directory.
func (d *Disk) Close() error { return d.root.Close() }
