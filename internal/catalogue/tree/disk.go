package tree

import (
	"io/fs"
	"os"
)

// A Disk is the directory with the given absolute path, as an [fs.FS] for this
// package to read.
//
// It does not confine paths as an [os.Root] does, which costs two system calls
// for each directory on the way. It need not: this package resolves links
// itself, and asks only for paths that have none.
type Disk string

func (d Disk) join(name string) string { return string(d) + string(os.PathSeparator) + name }

// Open implements [fs.FS].
func (d Disk) Open(name string) (fs.File, error) { return openFile(d.join(name)) }

// ReadDir implements [fs.ReadDirFS].
func (d Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.join(name)) }

// Lstat implements [fs.ReadLinkFS].
func (d Disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.join(name)) }

// ReadLink implements [fs.ReadLinkFS].
func (d Disk) ReadLink(name string) (string, error) { return os.Readlink(d.join(name)) }
