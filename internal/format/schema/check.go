package schema

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Violation is one way in which a document breaks a schema.
type Violation struct {
	Path    []string        // to the value at fault; for a missing key, to its object
	Value   *document.Value // what Path leads to
	Keyword string          // of the schema, such as "oneOf"
	Code    finding.Code
	Message string
	Key     string // the one that is missing, if any
}

// In returns v as a finding in f, the file that was checked.
func (v Violation) In(f *document.File) finding.Finding {
	at := f.At(v.Value)
	if v.Code == finding.UnknownKey {
		at = f.AtKey(v.Value)
	}
	found := at.Errorf(v.Code, "%s", v.Message)
	found.Key = v.Key
	return found
}

// Check returns every violation of s by doc, in an order that does not vary.
// The error is a finding about the schema itself.
func (s *Schema) Check(doc *document.Value) ([]Violation, error) {
	return s.CheckAs("the document", doc)
}

// CheckAs is [Schema.Check] for a value that messages call by name.
func (s *Schema) CheckAs(name string, doc *document.Value) ([]Violation, error) {
	if s.memoAccepts(doc) {
		return nil, nil
	}
	if !s.isAffordable(s.compiled, doc) {
		return nil, s.broken("", errTooCostly)
	}
	err := s.compiled.Validate(doc.Any())
	if err == nil {
		return nil, nil
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return nil, s.broken("", err)
	}
	return s.violations(&instance{name: name, root: doc}, invalid), nil
}

// An instance is a value that has been checked.
type instance struct {
	name string
	root *document.Value

	finder    document.Finder
	suggester finding.Suggester
}

func (doc *instance) find(path []string) *document.Value { return doc.finder.Find(doc.root, path...) }

func (s *Schema) violations(doc *instance, err *jsonschema.ValidationError) []Violation {
	faults := leaves(err)
	all := make([]Violation, 0, len(faults))
	for i, leaf := range faults {
		faults[i] = nil // there may be a million
		all = append(all, s.explain(doc, leaf)...)
	}
	return all
}

// leaves returns the errors below err that stand for themselves, sorted because
// the library reports them in map order.
func leaves(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	var found []*jsonschema.ValidationError
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		// The causes of these are alternatives, none of which is a fault by itself.
		choice := e.Message == "anyOf failed" || e.Message == "oneOf failed" || e.Message != "" && keyword(e) == "minContains"
		if len(e.Causes) == 0 || choice {
			found = append(found, e)
			return
		}
		for _, cause := range e.Causes {
			visit(cause)
		}
	}
	visit(err)
	slices.SortFunc(found, func(a, b *jsonschema.ValidationError) int {
		// The shorter first keeps the elements of an array in their order.
		if order := cmp.Or(len(a.InstanceLocation)-len(b.InstanceLocation), strings.Compare(a.InstanceLocation, b.InstanceLocation)); order != 0 {
			return order
		}
		return strings.Compare(a.KeywordLocation, b.KeywordLocation)
	})
	return found
}

func keyword(e *jsonschema.ValidationError) string {
	return e.KeywordLocation[strings.LastIndexByte(e.KeywordLocation, '/')+1:]
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// steps splits one of the library's JSON pointers, which are also percent-encoded.
func steps(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		if !strings.ContainsAny(part, "%~") {
			continue
		}
		if plain, err := url.PathUnescape(part); err == nil {
			part = plain
		}
		parts[i] = unescapePointer.Replace(part)
	}
	return parts
}

// source returns the part of a schema's file at an absolute location, or nil.
func (s *Schema) source(location string, finder *document.Finder) *document.Value {
	id, pointer, _ := strings.Cut(location, "#")
	if f := s.sources[id]; f != nil {
		return finder.Find(&f.Root, steps(pointer)...)
	}
	return nil
}

// subject names the value at path as a sentence would.
func subject(doc *instance, path []string) string {
	if len(path) == 0 {
		return doc.name
	}
	parent, last := path[:len(path)-1], path[len(path)-1]
	if i, err := strconv.Atoi(last); err == nil && doc.find(parent).Is(document.Array) {
		return fmt.Sprintf("item %d of %s", i+1, subject(doc, parent))
	}
	return finding.Quote(last)
}
