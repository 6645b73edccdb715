// Package schema checks documents against JSON Schemas, a tree's own or the
// built-in ones, and words each failure as a plain sentence.
package schema

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	pathpkg "path"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Name identifies a schema: it is the start of its file's name.
type Name string

// The schemas.
const (
	Index     Name = "recipes"
	Recipe    Name = "recipe"
	Roundtrip Name = "roundtrip"
	Preview   Name = "preview"
	Verdict   Name = "verdict"
	Manifest  Name = "manifest"
	Envelope  Name = "envelope"
)

// File returns the name of the schema's file.
func (n Name) File() string { return string(n) + ".schema.json" }

//go:embed builtin
var builtin embed.FS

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

var builtins sync.Map // by Name, a function that compiles the schema once

// Builtin returns the schema that serves where a tree has none of its own.
func Builtin(name Name) *Schema {
	compiled, _ := builtins.LoadOrStore(name, sync.OnceValue(func() *Schema {
		s, err := Compile(Site{Dir: "builtin", Read: builtin.ReadFile}, "builtin/"+name.File())
		if err != nil {
			panic(err) // the tests compile every one
		}
		s.Path = ""
		return s
	}))
	return compiled.(func() *Schema)()
}

// A Site is the directory of a tree that is published, which holds its schemas.
type Site struct {
	Dir  string
	Read func(path string) ([]byte, error) // takes a path that starts with Dir
}

// Compile compiles the schema at path. If it is broken, the error is a finding.
func Compile(site Site, path string) (*Schema, error) {
	s, err := compile(site, path)
	if f, ok := errors.AsType[finding.Finding](err); ok {
		return nil, f.About(finding.AllRecipes)
	}
	return s, err
}

func compile(site Site, path string) (s *Schema, err error) {
	data, err := site.Read(path)
	if err != nil {
		return nil, err
	}
	s = &Schema{Path: path, sources: map[string]*document.File{}}
	id, source, err := s.read("tree:///"+path, path, data)
	if err != nil {
		return nil, err
	}
	c := jsonschema.NewCompiler()
	c.AssertFormat = true
	c.Formats = formats
	// The site is published at the parent of the schema's own directory, so a
	// schema may refer to its neighbours. Nothing else is ever loaded.
	places := [][2]string{{resolve(id, "."), pathpkg.Dir(path)}, {resolve(id, ".."), site.Dir}}
	c.LoadURL = func(u string) (io.ReadCloser, error) {
		var neighbour string
		var data []byte
		err := fs.ErrNotExist
		for _, place := range places {
			rest, ok := strings.CutPrefix(u, place[0])
			if name, _ := url.PathUnescape(rest); ok && fs.ValidPath(name) && !strings.Contains(name, `\`) && errors.Is(err, fs.ErrNotExist) {
				neighbour = place[1] + "/" + name
				data, err = site.Read(neighbour)
			}
		}
		switch {
		case neighbour == "":
			return nil, fmt.Errorf("it refers to %s, and schemas are never loaded from the network or from outside %s", u, site.Dir)
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("it refers to %s, but %s is missing, and schemas are never loaded from the network", u, neighbour)
		case err != nil:
			return nil, err
		}
		_, source, err := s.read(u, neighbour, data)
		return io.NopCloser(source), err
	}

	defer func() {
		// The library trusts its metaschemas to rule out what it cannot compile,
		// but they let through a pattern that Go's regexp does not take.
		if r := recover(); r != nil {
			s, err = nil, s.broken(id, fmt.Errorf("%v", r))
		}
	}()
	if err = c.AddResource(id, source); err == nil {
		s.compiled, err = c.Compile(id)
	}
	if err == nil && s.dynamic {
		s.anchors, err = s.compileAnchors(c)
	}
	if err == nil {
		err = s.findCycle()
	}
	if err != nil {
		return nil, s.broken(id, err)
	}
	return s, nil
}

// read parses a schema's file that was asked for as u, and returns the URL that
// it calls itself with its content as the library takes it.
func (s *Schema) read(u, path string, data []byte) (id string, source io.Reader, err error) {
	f, err := document.ParseJSON(path, data)
	if err != nil {
		return "", nil, err
	}
	id = u
	if v := f.Root.Get("$id"); v.Is(document.String) {
		id = resolve(u, v.Text)
	}
	eachPattern(&f.Root, respell)
	s.sources[id], s.sources[u] = f, f
	f.Root.Walk(func(v *document.Value) {
		s.values++
		s.dynamic = s.dynamic || v.Key == "$dynamicRef" || v.Key == "$recursiveRef"
	})
	if s.values > maxValues {
		return "", nil, finding.At(path).Errorf(finding.TooLarge, "the schema, with those that it refers to, has more than the limit of %d values; make it smaller", maxValues)
	}
	// Written again, its numbers are within range: 1e-9999999 makes the library panic.
	return id, bytes.NewReader(f.Root.Append(nil, 0)), nil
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

// broken turns the reason why the schema called id cannot be used into a finding.
func (s *Schema) broken(id string, err error) error {
	if f, ok := errors.AsType[finding.Finding](err); ok {
		return f
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	if fault := s.badPattern(); fault != nil && strings.Contains(fmt.Sprintf("%#v", err), "regex") {
		return fault
	}
	if wrapped, ok := errors.AsType[*jsonschema.SchemaError](err); ok {
		err = wrapped.Err
	}
	at, reason := finding.At(s.Path), strings.TrimPrefix(err.Error(), "jsonschema: ")
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		first := leaves(invalid)[0]
		for len(first.Causes) > 0 { // the first alternative of a metaschema is the usual one
			first = leaves(first.Causes[0])[0]
		}
		reason = fmt.Sprintf("at %s: %s", finding.Quote(first.InstanceLocation), first.Message)
		if v := s.source(id+"#"+first.InstanceLocation, new(document.Finder)); v != nil {
			at = s.sources[id].At(v)
		}
	}
	return at.Errorf(finding.BadSchema, "this schema cannot be used: %s", reason).About(finding.AllRecipes)
}
