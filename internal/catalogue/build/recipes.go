package build

import (
	"bytes"
	"fmt"
	"io/fs"
	"sync"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// A scratch is the memory that one core builds a batch in.
type scratch struct {
	members members
	text    []byte
}

var scratches = sync.Pool{New: func() any { return &scratch{members: make(members, 0, 24)} }}

var comma = []byte(",")

// rules are the index's schema.
type rules struct {
	index *schema.Schema
	entry *schema.Schema // nil if entries cannot be judged one by one
	err   error
}

func loadRules(fsys fs.FS) rules {
	s, err := schema.Index.Load(fsys)
	if err != nil {
		return rules{err: err}
	}
	return rules{index: s}
}

// A builder encodes and validates recipes.json.
//
// A schema that allows it is applied entry by entry, on all cores, while the
// scan goes on. With any other, the index is judged at the end as one document.
type builder struct {
	Options
	rules func() rules

	mu      sync.Mutex
	batches map[int]*batch
}

// A batch is the entries of a few recipes.
type batch struct {
	entries  piece // with commas between them
	rejected []rejection
	sources  []*scan.Source // kept only if the index is judged as one document
}

type rejection struct {
	recipe *scan.Recipe
	log    finding.Log
}

func (b *builder) visit(number int, recipes []*scan.Source) {
	rules := b.rules()
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	out, text := new(batch), s.text[:0]
	for _, r := range recipes {
		if r.Listed() {
			e := entry(r, b.URLs, s.members)
			text = e.Append(document.AppendLine(append(text, ','), 2), 2)
			if rules.entry != nil {
				out.validate(r, &e, rules.entry)
			}
		}
		if b.Visit != nil {
			b.Visit(r)
		}
	}
	if rules.entry == nil && rules.err == nil {
		out.sources = recipes
	}
	out.entries, s.text = b.newPiece(bytes.TrimPrefix(text, comma)), text
	b.mu.Lock()
	defer b.mu.Unlock()
	b.batches[number] = out
}

func (b *batch) validate(r *scan.Source, entry *document.Value, s *schema.Schema) {
	if violations, err := s.Check(entry); violations != nil || err != nil {
		rejected := rejection{recipe: r.Recipe}
		rejected.log.OK(err)
		reportViolations(r, s, violations, &rejected.log)
		rejected.log.Abridge()
		b.rejected = append(b.rejected, rejected)
	}
}

// finish returns the index, and logs what the schema holds against it. If broken
// recipes were left out, it is not complete, and only its entries are judged.
func (b *builder) finish(complete bool, log *finding.Log) []piece {
	rules := b.rules()
	if !log.OK(rules.err) {
		return nil
	}
	var entries []document.Value
	var listed []*scan.Source
	for number := range len(b.batches) {
		for _, r := range b.batches[number].sources {
			if r.Listed() {
				entries, listed = append(entries, entry(r, b.URLs, nil)), append(listed, r)
			}
		}
	}
	violations, err := rules.index.Check(new(frame(entries)))
	log.OK(err)
	reportIndexViolations(listed, rules.index, violations, complete, log)

	// The entries go between the brackets of the empty index.
	head, tail, _ := bytes.Cut(new(frame(nil)).Append(nil, 0), []byte("]"))
	pieces := []piece{b.newPiece(head)}
	for number := range len(b.batches) {
		batch := b.batches[number]
		if batch.entries.size > 0 && len(pieces) > 1 {
			pieces = append(pieces, b.newPiece(comma))
		}
		if batch.entries.size > 0 {
			pieces = append(pieces, batch.entries)
		}
		for _, r := range batch.rejected {
			if r.recipe.Listed() { // it may have turned out to clash with another
				log.Merge(r.log)
			}
		}
	}
	if len(pieces) > 1 {
		pieces = append(pieces, b.newPiece(document.AppendLine(nil, 1)))
	}
	return append(pieces, b.newPiece(fmt.Appendf(nil, "]%s\n", tail)))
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
