package index

import (
	"bytes"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/parallel"
	"github.com/vivarium-tools/genindex/internal/schema"
	"github.com/vivarium-tools/genindex/recipe"
)

const (
	batchSize      = 8   // how many entries one core takes at a time
	usualEntrySize = 900 // in bytes, with a little to spare
)

// A builder encodes and validates recipes.json.
type builder struct {
	fsys    fs.FS
	site    site
	recipes []recipe.Recipe
	schema  *schema.Schema
}

// build returns the bytes of recipes.json, and logs what the schema holds
// against them. If broken recipes were left out, the index is incomplete, and
// only its entries are judged.
//
// A schema that allows it is applied entry by entry, on all cores. Any other
// schema, and any index with a fault, is judged as one whole document.
func (b *builder) build(incomplete bool, log *finding.Log) []byte {
	if entrySchema := b.schema.Items("recipes"); entrySchema != nil && len(b.recipes) > 0 {
		if data, ok := b.buildByEntry(entrySchema); ok {
			return data
		}
	}
	entries := make([]document.Value, len(b.recipes))
	for i := range entries {
		var err error
		entries[i], err = b.site.entry(&b.recipes[i], new(members))
		log.OK(err)
	}
	doc := frame(entries)
	violations, err := b.schema.Check(&doc)
	log.OK(err)
	b.blame(violations, incomplete, log)
	return append(doc.Append(nil, 0), '\n')
}

// buildByEntry returns the index, if it is valid.
func (b *builder) buildByEntry(entrySchema *schema.Schema) ([]byte, bool) {
	empty := frame(nil)
	if !b.schema.Accepts(&empty) {
		return nil, false
	}
	batches := slices.Collect(slices.Chunk(b.recipes, batchSize))
	parts := make([][]byte, len(batches))
	var rejected atomic.Bool
	parallel.For(len(batches), func(i int) {
		m, part := make(members, 0, 24), make([]byte, 0, len(batches[i])*usualEntrySize)
		for j := range batches[i] {
			entry, err := b.site.entry(&batches[i][j], &m)
			if err != nil || !entrySchema.Accepts(&entry) {
				rejected.Store(true)
				return
			}
			if i+j > 0 {
				part = append(part, ',')
			}
			part = entry.Append(document.AppendLine(part, 2), 2)
		}
		parts[i] = part
	})
	if rejected.Load() {
		return nil, false
	}
	// The entries go between the brackets of the empty index.
	head, tail, _ := bytes.Cut(empty.Append(nil, 0), []byte("]"))
	return slices.Concat(slices.Concat([][]byte{head}, parts, [][]byte{[]byte("\n  ]"), tail, []byte("\n")})...), true
}

// frame returns the index that holds entries.
func frame(entries []document.Value) document.Value {
	m := members{
		document.Str("index", contract.Version),
		document.Str("contract", contract.Version),
		{Kind: document.Array, Key: "recipes", Items: entries},
	}
	return m.object()
}
