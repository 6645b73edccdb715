package schema

import (
	"errors"
	"net/url"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Entries is the key of an index's list.
const Entries = "recipes"

// Check returns every violation of s by doc, in an order that does not vary.
// The error is a finding about the schema itself.
func (s *Schema) Check(doc *document.Value) ([]Violation, error) {
	if rule := s.entryRule(); rule != nil && doc.Get(Entries).Is(document.Array) {
		return s.checkEntryByEntry(doc, rule)
	}
	return s.check(s.compiled, doc)
}

// check applies a rule to the value at a path in doc.
func (s *Schema) check(rule *jsonschema.Schema, doc *document.Value, path ...string) ([]Violation, error) {
	value := doc.Find(path...)
	if err := s.checkCost(rule, value); err != nil {
		return nil, s.broken("", err)
	}
	err := rule.Validate(value.Any())
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return s.violations(&instance{root: doc, below: path}, invalid), nil
	} else if err != nil {
		return nil, s.broken("", err)
	}
	return nil, nil
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// steps splits one of the library's JSON pointers, which are also percent-encoded.
func steps(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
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
