package schema

import (
	"embed"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// A Kind is a kind of document.
type Kind struct {
	Name  string // as --kind takes it
	Limit document.Limit

	file       string // the name by which it is known, and which that of its schema starts as
	one, other string // what a summary calls it

	compile sync.Once
	builtin *Schema
}

// The kinds of document.
var (
	Index     = &Kind{Name: "index", Limit: document.MaxIndex, file: layout.Recipes, one: "index", other: "indexes"}
	Recipe    = &Kind{Name: "recipe", Limit: document.MaxFile, file: layout.Metadata}
	Roundtrip = &Kind{Name: "roundtrip", Limit: document.MaxFile, file: layout.Roundtrip}
	Affected  = &Kind{Name: "affected", Limit: document.MaxFile, file: layout.Affected}
	Preview   = &Kind{Name: "preview", Limit: document.MaxFile, file: layout.Preview}

	Manifest = &Kind{
		Name: "manifest", Limit: document.MaxFile, file: "manifest.toml", one: "manifest", other: "manifests",
	}
	Snapshot = &Kind{
		Name: "verdict", Limit: document.MaxSnapshot, file: layout.Snapshot, one: "snapshot", other: "snapshots",
	}
	Envelope = &Kind{file: "envelope"} // a page's, which is no file
	Guests   = &Kind{file: "guests"}   // a part of recipe.json

	Kinds = []*Kind{Index, Recipe, Roundtrip, Affected, Preview, Manifest, Snapshot}
)

func (k *Kind) stem() string { return strings.TrimSuffix(k.file, path.Ext(k.file)) }

// SchemaPath returns where a tree keeps its own schema for the kind.
func (k *Kind) SchemaPath() string {
	if k == Index {
		return layout.API + "/" + k.stem() + ".schema.json"
	}
	return layout.Spec + "/" + k.stem() + ".schema.json"
}

// Load compiles the tree's own schema, or else the built-in one. If the tree's is broken, the error is a finding.
func (k *Kind) Load(fsys fs.FS) (*Schema, error) {
	s, err := compile(fsys, k.SchemaPath())
	if f, ok := errors.AsType[finding.Finding](err); ok {
		return nil, f.About(finding.AllRecipes)
	} else if errors.Is(err, fs.ErrNotExist) {
		return k.Builtin(), nil
	}
	return s, err
}

//go:embed builtin
var builtin embed.FS

// Builtin returns the schema that serves where a tree has none of its own.
func (k *Kind) Builtin() *Schema {
	k.compile.Do(func() {
		k.builtin, _ = compile(builtin, "builtin/"+path.Base(k.SchemaPath())) // the tests compile every one
		k.builtin.Path = ""
	})
	return k.builtin
}
