// Package validate checks Vivarium's documents against their full schemas, and
// against the rules that a schema cannot state or cannot word well.
package validate

import (
	"strings"

	"github.com/vivarium-tools/genindex/internal/contract"
	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/schema"
	"github.com/vivarium-tools/genindex/internal/tree"
)

// A Kind is a kind of document.
type Kind struct {
	Name   string // as --kind takes it
	Schema schema.Name
	Limit  tree.Limit

	file       string // the name by which it is known
	one, other string // what a summary calls it
	// rules adds findings to the log, and returns the violations that they do not replace.
	rules func(*document.File, []schema.Violation, *finding.Log) []schema.Violation
}

// The kinds of document.
var (
	Index     = &Kind{"index", schema.Index, tree.IndexLimit, layout.Recipes, "index", "indexes", indexRules}
	Recipe    = &Kind{"recipe", schema.Recipe, tree.FileLimit, layout.Metadata, layout.Metadata, layout.Metadata, nil}
	Roundtrip = &Kind{"roundtrip", schema.Roundtrip, tree.FileLimit, layout.Roundtrip, layout.Roundtrip, layout.Roundtrip, nil}
	Preview   = &Kind{"preview", schema.Preview, tree.FileLimit, layout.Preview, layout.Preview, layout.Preview, nil}
	Manifest  = &Kind{"manifest", schema.Manifest, tree.FileLimit, "manifest.toml", "manifest", "manifests", manifestRules}
	Snapshot  = &Kind{"verdict", schema.Verdict, tree.IndexLimit, "verdict.json", "snapshot", "snapshots", snapshotRules}

	Kinds = []*Kind{Index, Recipe, Roundtrip, Preview, Manifest, Snapshot}
)

// KindNamed returns the kind called name, or nil. Users think of a kind by its
// file and by its noun as well, so "recipes" and "snapshot" are found too.
func KindNamed(name string) *Kind {
	for _, k := range Kinds {
		if name == k.Name || name == string(k.Schema) || name == k.file || name == k.one {
			return k
		}
	}
	return nil
}

// KindOf returns the kind of the file with the given base name, or nil.
func KindOf(file string) *Kind {
	for _, k := range Kinds {
		if file == k.file {
			return k
		}
	}
	if strings.HasSuffix(file, "-"+Snapshot.file) {
		return Snapshot
	}
	return nil
}

// Noun returns what n documents of the kind are called.
func (k *Kind) Noun(n int) string {
	if n == 1 {
		return k.one
	}
	return k.other
}

// Check logs every problem with data, the content of path, and returns the
// document if it could be parsed.
func (k *Kind) Check(path string, data []byte, s *schema.Schema, log *finding.Log) *document.File {
	f, err := k.parse(path, data)
	if !log.OK(err) {
		return nil
	}
	violations, err := s.Check(&f.Root)
	log.OK(err)
	if k.rules != nil {
		violations = k.rules(f, violations, log)
	}
	for _, v := range violations {
		if v.Keyword != "enum" || !contract.ReportOldVerdict(f, f.Root.Find(v.Path...), log) {
			log.Add(v.In(f))
		}
	}
	return f
}

func (k *Kind) parse(path string, data []byte) (*document.File, error) {
	switch k {
	case Manifest:
		return document.ParseTOML(path, data)
	case Index:
		return document.ParseJSON(path, data, document.MaxIndexDepth)
	}
	return document.ParseJSON(path, data, document.MaxDepth)
}
