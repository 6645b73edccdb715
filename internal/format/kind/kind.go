// Package kind knows the kinds of Vivarium document, and checks each against its schema and
// against the rules that a schema cannot state or cannot word well.
package kind

import (
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// A Kind is a kind of document.
type Kind struct {
	Name   string // as --kind takes it
	Schema schema.Name
	Limit  document.Limit

	file       string // the name by which it is known
	one, other string // what a summary calls it
	// rules adds findings to the log, and returns the violations that they do not replace.
	rules func(*document.File, []schema.Violation, *finding.Log) []schema.Violation
}

// The kinds of document.
var (
	Index     = &Kind{"index", schema.Index, document.MaxIndex, "recipes.json", "index", "indexes", indexRules}
	Recipe    = &Kind{"recipe", schema.Recipe, document.MaxFile, "recipe.json", "recipe.json", "recipe.json", nil}
	Roundtrip = &Kind{"roundtrip", schema.Roundtrip, document.MaxFile, "roundtrip.json", "roundtrip.json", "roundtrip.json", nil}
	Preview   = &Kind{"preview", schema.Preview, document.MaxFile, "preview.json", "preview.json", "preview.json", nil}
	Manifest  = &Kind{"manifest", schema.Manifest, document.MaxFile, "manifest.toml", "manifest", "manifests", manifestRules}
	Snapshot  = &Kind{"verdict", schema.Verdict, document.MaxSnapshot, "verdict.json", "snapshot", "snapshots", snapshotRules}

	All = []*Kind{Index, Recipe, Roundtrip, Preview, Manifest, Snapshot}
)

// Named returns the kind called name, or nil. Users think of a kind by its
// file and by its noun as well, so "recipes" and "snapshot" are found too.
func Named(name string) *Kind {
	for _, k := range All {
		if name == k.Name || name == string(k.Schema) || name == k.file || name == k.one {
			return k
		}
	}
	return nil
}

// Of returns the kind of the file with the given base name, or nil.
func Of(file string) *Kind {
	for _, k := range All {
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
	if log.OK(err) {
		k.CheckFile(f, s, log)
	}
	return f
}

// CheckFile logs every problem with a document that has been parsed.
func (k *Kind) CheckFile(f *document.File, s *schema.Schema, log *finding.Log) {
	violations, err := s.Check(&f.Root)
	log.OK(err)
	if k.rules != nil {
		violations = k.rules(f, violations, log)
	}
	report(f, violations, log)
}

func report(f *document.File, violations []schema.Violation, log *finding.Log) {
	log.Findings = slices.Grow(log.Findings, len(violations))
	for _, v := range violations {
		if v.Keyword != "enum" || !contract.ReportOldVerdict(f, v.Value, log) {
			log.Add(v.In(f))
		}
	}
}

// Decode checks data, which users know as source, against the built-in schema,
// and stores it in into. An invalid document is a [finding.Refusal].
func (k *Kind) Decode(source string, data []byte, into any) error {
	f, err := k.ParseValid(source, data)
	if err != nil {
		return err
	}
	return f.Root.Decode(into)
}

// ParseValid is [Kind.Decode] for a caller that needs the places of the values.
func (k *Kind) ParseValid(source string, data []byte) (*document.File, error) {
	var log finding.Log
	f := k.Check(source, data, schema.Builtin(k.Schema), &log)
	return f, log.Refuse(source + " is not a valid " + k.one)
}

func (k *Kind) parse(path string, data []byte) (*document.File, error) {
	switch k {
	case Manifest:
		return document.ParseTOML(path, data)
	case Index:
		return document.ParseIndex(path, data)
	}
	return document.ParseJSON(path, data)
}
