package tree

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// A Mount is a tree in which another directory stands in for one of its own.
type Mount struct {
	Tree    fs.FS
	At      string // link-free, from the root
	Instead Disk
}

func (m Mount) locate(name string) (fs.FS, string) {
	if below, ok := strings.CutPrefix(name, m.At+"/"); ok {
		return m.Instead, below
	} else if name == m.At {
		return m.Instead, "."
	}
	return m.Tree, name
}

// Open implements [fs.FS].
func (m Mount) Open(name string) (fs.File, error) {
	fsys, name := m.locate(name)
	return fsys.Open(name)
}

// ReadDir implements [fs.ReadDirFS].
func (m Mount) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(m.locate(name)) }

// Lstat implements [fs.ReadLinkFS].
func (m Mount) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(m.locate(name)) }

// ReadLink implements [fs.ReadLinkFS].
func (m Mount) ReadLink(name string) (string, error) { return fs.ReadLink(m.locate(name)) }

// OnDisk returns where a link-free path of the tree at root really is.
func OnDisk(fsys fs.FS, root, name string) string {
	if m, isMount := fsys.(Mount); isMount {
		if name == m.At || strings.HasPrefix(name, m.At+"/") {
			return filepath.Join(string(m.Instead), strings.TrimPrefix(name, m.At))
		}
	}
	return filepath.Join(root, name)
}
