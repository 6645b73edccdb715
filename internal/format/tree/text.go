package tree

import (
	"io/fs"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// This file reads sources, such as pages and scripts.

// Remembering returns a copy of d that reads each of its texts only once. It is not safe for concurrent use.
func (d Dir) Remembering() *Dir {
	d.texts = map[string]*document.File{}
	return &d
}

// Text reads the entry called name as text.
func (d *Dir) Text(name string) (*document.File, error) {
	f := d.texts[name]
	if f == nil {
		most := document.MaxChecked
		if name == layout.Dockerfile {
			most = document.MaxDockerfile
		}
		data, err := d.ReadFile(name, most)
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

// ReadResolved reads a regular file whose path is known to have no links, which saves looking for them.
func ReadResolved(fsys fs.FS, name string, most document.Limit) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return most.ReadAll(name, f)
}
