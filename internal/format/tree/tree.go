// Package tree reads files from a catalogue that may hold anything: links that
// lead out of it, FIFOs that would block for ever, files of any size.
//
// It works on any [fs.FS], and follows links itself so that every file system
// gives the same findings. Errors that blame the input are [finding.Finding]
// values; an absent file is [fs.ErrNotExist].
package tree

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Dir is a directory and its listing. The listing answers which files exist
// and of what type, so that neither question costs a system call.
type Dir struct {
	Path    string        // as the user knows it
	Real    string        // Path with its links resolved
	Entries []fs.DirEntry // sorted by name

	fsys  fs.FS
	texts map[string]*document.File // see [Dir.Remembering]
}

// OpenDir lists the directory at name. It returns nil if name is another kind of file.
func OpenDir(fsys fs.FS, name string) (*Dir, error) {
	n, err := resolve(fsys, name, ".", name)
	if err != nil {
		return nil, err
	}
	return n.list()
}

// Open opens the regular file at name.
func Open(fsys fs.FS, name string) (fs.File, error) {
	n, err := resolve(fsys, name, ".", name)
	if err != nil {
		return nil, err
	}
	return n.open()
}

// Join returns the path of the entry called name.
func (d *Dir) Join(name string) string { return join(d.Path, name) }

// Has reports whether d has an entry called name.
func (d *Dir) Has(name string) bool { return d.entry(name) != nil }

// OpenDir lists the entry called name. It returns nil if that is not a directory.
func (d *Dir) OpenDir(name string) (*Dir, error) {
	n, err := d.child(name)
	if err != nil {
		return nil, err
	}
	return n.list()
}

// Open opens the entry called name, which must be a regular file.
func (d *Dir) Open(name string) (fs.File, error) {
	n, err := d.child(name)
	if err != nil {
		return nil, err
	}
	return n.open()
}

// CheckFile returns what [Dir.Open] would hold against an entry, without opening it.
func (d *Dir) CheckFile(name string) error {
	n, err := d.child(name)
	if err != nil {
		return err
	}
	return Regular(n.path, n.mode)
}

// Resolve returns the link-free path of the entry called name, and its type.
func (d *Dir) Resolve(name string) (string, fs.FileMode, error) {
	n, err := d.child(name)
	return n.real, n.mode, err
}

func (d *Dir) entry(name string) fs.DirEntry {
	i, ok := slices.BinarySearchFunc(d.Entries, name, func(e fs.DirEntry, name string) int {
		return strings.Compare(e.Name(), name)
	})
	if !ok {
		return nil
	}
	return d.Entries[i]
}

func (d *Dir) child(name string) (node, error) {
	e := d.entry(name)
	if e == nil {
		return node{}, &fs.PathError{Op: "open", Path: d.Join(name), Err: fs.ErrNotExist}
	}
	if e.Type()&MayBeLink != 0 {
		return resolve(d.fsys, d.Join(name), d.Real, name)
	}
	n := node{fsys: d.fsys, path: d.Join(name), mode: e.Type()}
	n.real = n.path
	if d.Real != d.Path {
		n.real = join(d.Real, name)
	}
	return n, nil
}

// A node is a file whose links have been resolved.
type node struct {
	fsys       fs.FS
	path, real string
	mode       fs.FileMode
}

func (n node) list() (*Dir, error) {
	if !n.mode.IsDir() {
		return nil, nil
	}
	entries, err := fs.ReadDir(n.fsys, n.real)
	if err != nil {
		return nil, err
	}
	// A file system with a ReadDir of its own is trusted to sort, and may not.
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return &Dir{Path: n.path, Entries: entries, fsys: n.fsys, Real: n.real}, nil
}

func (n node) open() (fs.File, error) {
	if err := Regular(n.path, n.mode); err != nil {
		return nil, err
	}
	return n.fsys.Open(n.real)
}

// Regular returns a finding at name unless mode is that of a regular file.
func Regular(name string, mode fs.FileMode) error {
	kind := "a special file"
	switch {
	case mode.IsRegular():
		return nil
	case mode.IsDir():
		kind = "a directory"
	case mode&fs.ModeNamedPipe != 0:
		kind = "a FIFO (named pipe)"
	case mode&fs.ModeSocket != 0:
		kind = "a socket"
	case mode&fs.ModeDevice != 0:
		kind = "a device"
	}
	return finding.At(name).Errorf(finding.NotAFile, "%s is %s", path.Base(name), kind).
		WithCure("replace it with a regular file")
}

// join is path.Join for a clean directory and a single name.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
