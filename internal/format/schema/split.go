package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// Items returns the schema for the elements of the array under the top-level
// key, provided that a document is valid exactly when it is valid with that
// array emptied and each element is valid by itself. The elements can then be
// checked on all cores. Otherwise, as with "uniqueItems", Items returns nil.
func (s *Schema) Items(key string) *Schema {
	array := s.compiled.Properties[key]
	if s.dynamic || array == nil || !s.usesOnly(s.compiled, "type", "required", "properties", "additionalProperties") || !s.usesOnly(array, "type", "items") {
		return nil
	}
	item := elementRule(array)
	if item == nil {
		return nil
	}
	if item.Ref != nil && s.usesOnly(item, "$ref") {
		item = item.Ref // a step less for every element
	}
	return &Schema{Path: s.Path, compiled: item, sources: s.sources}
}

// annotations are the keywords that assert nothing.
var annotations = []string{"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "default", "examples"}

func (s *Schema) usesOnly(sub *jsonschema.Schema, keywords ...string) bool {
	source := s.source(sub.Location, new(document.Finder))
	return source.Is(document.Object) && !slices.ContainsFunc(source.Keys(), func(k string) bool {
		return !slices.Contains(annotations, k) && !slices.Contains(keywords, k)
	})
}
