package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Violation is one way in which a document breaks a schema.
type Violation struct {
	Path    []string        // to the value at fault; for a missing key, to its object
	Value   *document.Value // what Path leads to
	Keyword string          // of the schema, such as "oneOf"
	Code    finding.Code
	Cause   string
	Cure    string // or ""
	Key     string // the one that is missing, if any
}

// In returns v as a finding in f, the file that was checked.
func (v Violation) In(f *document.File) finding.Finding {
	at := f.At(v.Value)
	if v.Code == finding.UnknownKey {
		at = f.AtKey(v.Value)
	}
	found := at.Errorf(v.Code, "%s", v.Cause).WithCure("%s", v.Cure)
	found.Key = v.Key
	return found
}

// An instance is a document that has been checked, at or below a path.
type instance struct {
	root  *document.Value
	below []string

	finder    document.Finder
	suggester finding.Suggester
}

func (doc *instance) find(path []string) *document.Value { return doc.finder.Find(doc.root, path...) }

func (s *Schema) violations(doc *instance, err *jsonschema.ValidationError) (all []Violation) {
	for _, leaf := range leaves(err) {
		if len(all) > maxFaults {
			break
		}
		all = append(all, s.explain(doc, leaf)...)
	}
	return all
}

// leaves returns the errors below err that stand for themselves, sorted because
// the library reports them in map order.
func leaves(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	var found []*jsonschema.ValidationError
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		// The causes of these are alternatives, none of which is a fault by itself.
		choice := e.Message == "anyOf failed" || e.Message == "oneOf failed" ||
			e.Message != "" && keyword(e) == "minContains"
		if len(e.Causes) == 0 || choice {
			found = append(found, e)
			return
		}
		for _, cause := range realCauses(e) {
			visit(cause)
		}
	}
	visit(err)
	slices.SortFunc(found, func(a, b *jsonschema.ValidationError) int {
		// The shorter first keeps the elements of an array in their order.
		if order := cmp.Or(len(a.InstanceLocation)-len(b.InstanceLocation),
			strings.Compare(a.InstanceLocation, b.InstanceLocation)); order != 0 {
			return order
		}
		return strings.Compare(a.KeywordLocation, b.KeywordLocation)
	})
	return found
}

// realCauses returns those of an error, but for "unevaluated" ones beside a rule that has failed on the same value.
// Such a rule evaluates nothing, so each of its members would be reported as not allowed.
func realCauses(e *jsonschema.ValidationError) []*jsonschema.ValidationError {
	isFrom := func(keywords ...string) func(*jsonschema.ValidationError) bool {
		return func(cause *jsonschema.ValidationError) bool {
			first, _, _ := strings.Cut(strings.TrimPrefix(cause.KeywordLocation, e.KeywordLocation+"/"), "/")
			return slices.Contains(keywords, first)
		}
	}
	isOnSameValue := isFrom("$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "then", "else",
		"dependentSchemas")
	if !slices.ContainsFunc(e.Causes, isOnSameValue) {
		return e.Causes
	}
	return slices.DeleteFunc(slices.Clone(e.Causes), isFrom("unevaluatedProperties", "unevaluatedItems"))
}

func keyword(e *jsonschema.ValidationError) string {
	return e.KeywordLocation[strings.LastIndexByte(e.KeywordLocation, '/')+1:]
}
