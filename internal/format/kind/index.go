package kind

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/parallel"
)

const entries = "recipes"

// Limits on checking an index.
const (
	maxWholeValues = 3_000_000 // for a schema that must see all entries at once
	maxFaults      = 100_000   // after which the remaining entries are not looked at
)

// OpenIndex parses an index, and returns what keeps it from being one of version 1
// at all, the version first. It applies no schema.
func OpenIndex(path string, data []byte) (*document.List, error) {
	list, err := document.ParseList(path, data, entries)
	if err != nil {
		return nil, err
	}
	var log finding.Log
	if o, ok := list.Fields(&log); ok {
		o.Require("index", `"v1"`)
		if v := o.Object.Get("index"); v != nil && v.Text != contract.Version {
			o.Errorf(v, finding.BadVersion, "the index is of version %s, and only %q can be read", v.Describe(), contract.Version)
		}
		o.Require(entries, "[]")
		o.Get(entries, document.Array)
	}
	return list, first(log)
}

// CheckEntry returns what keeps an element of an open index from being an entry at all.
func CheckEntry(list *document.List, entry *document.Value) error {
	var log finding.Log
	o := document.Fields{File: list.File, Object: entry, Log: &log}
	o.Require("slug", `"project-123"`)
	o.Require("layer", "1")
	return first(log)
}

func first(log finding.Log) error {
	if len(log.Findings) == 0 {
		return nil
	}
	return log.Findings[0]
}

// checkIndex goes through an index a piece at a time, if its schema allows that.
func checkIndex(path string, data []byte, s *schema.Schema, log *finding.Log) {
	list, err := document.ParseList(path, data, entries)
	if !log.OK(err) {
		return
	}
	entrySchema := s.Items(entries)
	if entrySchema == nil && list.Values > maxWholeValues {
		log.Add(finding.At(path).Errorf(finding.TooLarge,
			"the index has more than the limit of %d values for a schema with rules about the whole list; remove those rules from %s", maxWholeValues, s.Path))
		return
	}
	rules, before := entryRules{File: list.File, lines: map[string]int{}}, len(log.Findings)
	for first, chunk := range list.Chunks() {
		if len(log.Findings)-before > maxFaults {
			log.Add(list.At(&chunk[0]).Errorf(finding.TooLarge, "the entries above have more than the limit of %d faults, so the rest is not checked; generate the index again", maxFaults))
			return
		}
		violations, errs := make([][]schema.Violation, len(chunk)), make([]error, len(chunk))
		if entrySchema == nil {
			array := list.Root.Get(entries)
			array.Items = append(array.Items, chunk...)
		} else {
			parallel.For(len(chunk), func(i int) {
				violations[i], errs[i] = entrySchema.CheckAs(fmt.Sprintf("item %d of %q", first+i+1, entries), &chunk[i])
			})
		}
		if !log.OK(cmp.Or(errs...)) {
			return
		}
		for i := range chunk {
			rules.check(&chunk[i], log)
			report(list.File, violations[i], log)
		}
	}
	Index.CheckFile(list.File, s, log)
}

// entryRules are those that the schema does not state.
type entryRules struct {
	*document.File
	lines map[string]int // of the slugs so far
}

func (f entryRules) check(entry *document.Value, log *finding.Log) {
	if slug := entry.Get("slug"); slug.Is(document.String) {
		if line := f.lines[slug.Text]; line > 0 {
			log.Add(f.At(slug).Errorf(finding.DuplicateSlug, "the slug %s is also on line %d; keep one entry", slug.Describe(), line))
		} else {
			f.lines[strings.Clone(slug.Text)] = f.At(slug).Line
		}
	}
	layer, url := layerOf(entry), entry.Get("verdict_url")
	switch {
	case layer == "1" && url != nil:
		log.Add(f.AtKey(url).Errorf(finding.VerdictURL, `a layer 1 entry has no snapshot; remove "verdict_url"`))
	case layer != "" && layer != "1" && url == nil && entry.Get("preview_url") == nil:
		log.Add(f.At(entry).Errorf(finding.VerdictURL, `a layer %s entry needs "verdict_url"; add it`, layer))
	}
}
