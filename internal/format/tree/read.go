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

// ReadPath reads a regular file that the user has named, wherever it is.
func ReadPath(path string, most document.Limit) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	if err := Regular(path, info.Mode()); err != nil {
		return nil, err
	}
	if err := most.Check(path, info.Size()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// ReadJSON reads and parses the regular file at name, which must be small.
func ReadJSON(fsys fs.FS, name string) (*document.File, error) {
	data, err := ReadFile(fsys, name, document.MaxFile)
	if err != nil {
		return nil, err
	}
	return document.ParseJSON(name, data)
}
