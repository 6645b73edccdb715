package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// ReadFile reads the regular file at name.
func ReadFile(fsys fs.FS, name string, most document.Limit) ([]byte, error) {
	f, err := Open(fsys, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return most.ReadAll(name, f)
}

// ReadFile reads the entry called name, which must be a regular file.
func (d *Dir) ReadFile(name string, most document.Limit) ([]byte, error) {
	f, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return most.ReadAll(d.Join(name), f)
}

// ReadResolved reads a regular file whose path is known to have no links, which saves looking for them.
func ReadResolved(fsys fs.FS, name string, most document.Limit) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return most.ReadAll(name, f)
}

// ReadPath reads a regular file that the user has named, wherever it is.
func ReadPath(path string, most document.Limit) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if err := Regular(path, info.Mode()); err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return most.ReadAll(path, f)
}

// ReadJSON reads and parses the regular file at name.
func ReadJSON(fsys fs.FS, name string, most document.Limit) (*document.File, error) {
	data, err := ReadFile(fsys, name, most)
	if err != nil {
		return nil, err
	}
	return document.ParseJSON(name, data)
}

// Remembering returns a copy of d that reads each of its texts only once. It is not safe for concurrent use.
func (d Dir) Remembering() *Dir {
	d.texts = map[string]*document.File{}
	return &d
}

// Text reads the entry called name as text.
func (d *Dir) Text(name string) (*document.File, error) {
	f := d.texts[name]
	if f == nil {
		data, err := d.ReadFile(name, document.MaxSource)
		if err != nil {
			return nil, err
		}
		f = document.TextFile(d.Join(name), data)
	}
	if d.texts != nil {
		d.texts[name] = f
	}
	return f, nil
}
