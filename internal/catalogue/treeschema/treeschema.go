// Package treeschema finds the schemas that hold for a tree.
package treeschema

import (
	"errors"
	"io/fs"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// Path returns where a tree keeps its own version of a schema.
func Path(name schema.Name) string {
	if name == schema.Index {
		return layout.API + "/" + name.File()
	}
	return layout.Spec + "/" + name.File()
}

// Load compiles the tree's own schema, or else the built-in one. If the tree's
// is broken, the error is a finding.
func Load(fsys fs.FS, name schema.Name) (*schema.Schema, error) {
	read := func(path string) ([]byte, error) { return tree.ReadFile(fsys, path, document.MaxFile) }
	s, err := schema.Compile(schema.Site{Dir: layout.Site, Read: read}, Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return schema.Builtin(name), nil
	}
	return s, err
}
