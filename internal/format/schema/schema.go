// Package schema checks documents against JSON Schemas, a tree's own or the
// built-in ones, and words each failure as a plain sentence.
package schema

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/url"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A Schema is compiled, and safe for concurrent use.
type Schema struct {
	// Path is the schema's file in the tree, or "" for a built-in one.
	Path string

	compiled *jsonschema.Schema
	sources  map[string]*document.File // by URL, to look up the keyword that failed
	values   int                       // in them
	dynamic  bool                      // what some of its references lead to depends on the way from the top
	anchors  []anchor                  // those that a $dynamicRef may lead to
}

// maxValues bounds a schema, since the library's time to compile one grows faster than its size.
const maxValues = 10_000

// compile compiles the schema at path. If it is broken, the error is a finding.
func compile(fsys fs.FS, path string) (s *Schema, err error) {
	s = &Schema{Path: path, sources: map[string]*document.File{}}
	id, source, err := s.read(fsys, "tree:///"+path, path)
	if err != nil {
		return nil, err
	}
	defer func() {
		// The library trusts its metaschemas to rule out what it cannot compile,
		// but they let through a pattern that Go's regexp does not take.
		if r := recover(); r != nil {
			err = s.broken(id, fmt.Errorf("%v", r))
			s = nil
		}
	}()
	c, loaded := jsonschema.NewCompiler(), []string{id}
	c.AssertFormat = true
	c.Formats = formats
	c.LoadURL = func(u string) (io.ReadCloser, error) {
		loaded = append(loaded, u)
		return s.readNeighbour(fsys, id, u)
	}
	if err = c.AddResource(id, source); err == nil {
		s.compiled, err = c.Compile(id)
	}
	if err == nil && s.dynamic {
		s.anchors, err = s.compileAnchors(c, loaded)
	}
	if err == nil {
		err = s.checkRules()
	}
	if err != nil {
		return nil, s.broken(id, err)
	}
	return s, nil
}

// read parses a schema's file that was asked for as u, and returns the URL that
// it calls itself with its content as the library takes it.
func (s *Schema) read(fsys fs.FS, u, path string) (id string, source io.Reader, err error) {
	f, err := tree.ReadJSON(fsys, path)
	if err != nil {
		return "", nil, err
	}
	id = u
	if v := f.Root.Get("$id"); v.Is(document.String) {
		id = resolve(u, v.Text)
	}
	eachPattern(&f.Root, respell)
	s.sources[id] = f
	s.sources[u] = f
	f.Root.Walk(func(v *document.Value) {
		s.values++
		s.dynamic = s.dynamic || v.Key == "$dynamicRef" || v.Key == "$recursiveRef"
	})
	if s.values > maxValues {
		return "", nil, finding.At(path).Errorf(finding.TooLarge,
			"the schema, with those that it refers to, has more than the limit of %d values", maxValues).
			WithCure("make it smaller")
	}
	// Written again, its numbers are within range: 1e-9999999 makes the library panic.
	return id, bytes.NewReader(f.Root.Append(nil, document.OneLine)), nil
}

// resolve returns ref as an absolute URL without a fragment, or base if it is no URL.
func resolve(base, ref string) string {
	u, err := url.Parse(base)
	if err == nil {
		u, err = u.Parse(ref)
	}
	if err != nil {
		return base
	}
	u.Fragment = ""
	return u.String()
}
