package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Accepts reports whether v is valid. [Schema.Check] says why not.
func (s *Schema) Accepts(v *document.Value) bool {
	return s.compiled.Validate(v.Any()) == nil
}

// Items returns the schema for the elements of the array under the top-level
// key, provided that a document is valid exactly when it is valid with that
// array emptied and each element is valid by itself. The elements can then be
// checked on all cores. Otherwise, as with "uniqueItems", Items returns nil.
func (s *Schema) Items(key string) *Schema {
	for _, f := range s.sources {
		// What these refer to depends on the way from the top.
		dynamic := false
		f.Root.Walk(func(v *document.Value) { dynamic = dynamic || v.Key == "$dynamicRef" || v.Key == "$recursiveRef" })
		if dynamic {
			return nil
		}
	}
	array := s.compiled.Properties[key]
	if array == nil || !s.usesOnly(s.compiled, "type", "required", "properties", "additionalProperties") || !s.usesOnly(array, "type", "items") {
		return nil
	}
	item := array.Items2020
	if item == nil {
		item, _ = array.Items.(*jsonschema.Schema) // earlier drafts
	}
	if item == nil {
		return nil
	}
	if item.Ref != nil && s.usesOnly(item, "$ref") {
		item = item.Ref // a step less for every element
	}
	return &Schema{Path: s.Path, compiled: item, sources: s.sources}
}

// inert are the keywords that assert nothing.
var inert = []string{"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "default", "examples"}

func (s *Schema) usesOnly(sub *jsonschema.Schema, keywords ...string) bool {
	source := s.source(sub.Location)
	return source.Is(document.Object) && !slices.ContainsFunc(source.Keys(), func(k string) bool {
		return !slices.Contains(inert, k) && !slices.Contains(keywords, k)
	})
}
