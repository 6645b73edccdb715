package schema

import (
	"cmp"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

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
		return cmp.Or(k.one, k.file)
	}
	return cmp.Or(k.other, k.file)
}

// Check logs every problem with a document that has been parsed.
func (k *Kind) Check(f *document.File, s *Schema, log *finding.Log) {
	violations, err := s.Check(&f.Root)
	log.OK(err)
	switch k {
	case Index:
		indexRules(f, log)
	case Manifest:
		violations = manifestRules(f, violations, log)
	case Snapshot:
		violations = snapshotRules(f, violations, log)
	}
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
	f, err := k.Parse(source, data)
	if log.OK(err) {
		k.Check(f, k.Builtin(), &log)
	}
	return f, log.Refuse(source + " is not a valid " + k.Noun(1))
}

// Parse reads data, the content of path. Its error is a finding.
func (k *Kind) Parse(path string, data []byte) (*document.File, error) {
	switch k {
	case Manifest:
		return document.ParseTOML10(path, data)
	case Index:
		return document.OfIndex.Parse(path, data)
	case Envelope:
		return document.Large.Parse(path, data)
	}
	return document.ParseJSON(path, data)
}
