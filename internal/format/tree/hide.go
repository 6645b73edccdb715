package tree

import (
	"io/fs"
	"slices"
)

// Hiding is a tree as it would be without some of its files and directories.
type Hiding struct {
	Tree   fs.FS
	Hidden map[string]bool // by their link-free paths
}

// Open implements [fs.FS].
func (h Hiding) Open(name string) (fs.File, error) {
	if h.Hidden[name] {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return h.Tree.Open(name)
}

// ReadDir implements [fs.ReadDirFS].
func (h Hiding) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(h.Tree, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return h.Hidden[join(name, e.Name())] }), err
}

// Lstat implements [fs.ReadLinkFS].
func (h Hiding) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(h.Tree, name) }

// ReadLink implements [fs.ReadLinkFS].
func (h Hiding) ReadLink(name string) (string, error) { return fs.ReadLink(h.Tree, name) }
