package schema

import (
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// This file and memo.go are only for speed. They give what [Schema.check] would for the whole of an index.

// maxFaults ends the check of an index, whose faults could otherwise fill the memory.
const maxFaults = 100_000

// checkEntryByEntry checks an index with its list emptied, and then each entry by its rule, on all cores.
func (s *Schema) checkEntryByEntry(doc *document.Value, rule *jsonschema.Schema) ([]Violation, error) {
	frame := document.Value{Kind: document.Object, Items: slices.Clone(doc.Items)}
	frame.Get(Entries).Items = nil
	violations, err := s.check(s.compiled, &frame)
	if err != nil {
		return nil, err
	}

	const batchSize = 2048
	batches := slices.Collect(slices.Chunk(doc.Get(Entries).Items, batchSize))
	found := make([][]Violation, len(batches))
	errs := make([]error, len(batches))
	var faults atomic.Int64
	iter.ForEachIdx(batches, func(b int, batch *[]document.Value) {
		memo := s.newMemo(rule)
		for i, entry := range *batch {
			if faults.Load() <= maxFaults && !memo.accepts(&entry) {
				more, err := s.check(rule, doc, Entries, strconv.Itoa(b*batchSize+i))
				found[b] = append(found[b], more...)
				if err != nil {
					errs[b] = err
					return
				}
				faults.Add(int64(len(more)))
			}
		}
	})
	if faults.Load() > maxFaults {
		return []Violation{{Value: doc, Code: finding.TooLarge,
			Cause: fmt.Sprintf("the entries have more than the limit of %d faults", maxFaults)}}, nil
	}
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return append(violations, slices.Concat(found...)...), nil
}

// entryRule returns the rule for each entry of an index, or nil if the schema has one about the list as a whole.
func (s *Schema) entryRule() *jsonschema.Schema {
	list := s.compiled.Properties[Entries]
	isPlain := list != nil && !s.dynamic && s.usesOnly(list, "type", "items") &&
		s.usesOnly(s.compiled, "type", "required", "properties", "additionalProperties")
	if !isPlain {
		return nil
	}
	return elementRule(list)
}

// annotations are the keywords that assert nothing.
var annotations = []string{
	"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "default", "examples",
}

func (s *Schema) usesOnly(sub *jsonschema.Schema, keywords ...string) bool {
	source := s.source(sub.Location, new(document.Finder))
	return source.Is(document.Object) && !slices.ContainsFunc(source.Keys(), func(k string) bool {
		return !slices.Contains(annotations, k) && !slices.Contains(keywords, k)
	})
}
