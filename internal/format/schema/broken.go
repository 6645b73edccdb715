package schema

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// broken turns the reason why the schema called id cannot be used into a finding.
func (s *Schema) broken(id string, err error) error {
	if f, ok := errors.AsType[finding.Finding](err); ok {
		return f.About(finding.AllRecipes)
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return err
	}
	if f, ok := errors.AsType[finding.Failure](err); ok {
		return unusable(finding.At(s.Path), f)
	}
	if fault := s.badPattern(); fault != nil && strings.Contains(fmt.Sprintf("%#v", err), "regex") {
		return s.broken(id, fault)
	}
	if wrapped, ok := errors.AsType[*jsonschema.SchemaError](err); ok {
		err = wrapped.Err
	}
	at, reason := finding.At(s.Path), strings.TrimPrefix(err.Error(), "jsonschema: ")
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		first := leaves(invalid)[0]
		for len(first.Causes) > 0 { // the first alternative of a metaschema is the usual one
			first = leaves(first.Causes[0])[0]
		}
		reason = fmt.Sprintf("at %s: %s", finding.Quote(first.InstanceLocation), first.Message)
		if v := s.source(id+"#"+first.InstanceLocation, new(document.Finder)); v != nil {
			at = s.sources[id].At(v)
		}
	}
	return unusable(at, finding.Failure{Cause: reason})
}

func unusable(at finding.Place, why finding.Failure) finding.Finding {
	return at.Errorf(finding.BadSchema, "this schema cannot be used: %s", why.Cause).
		WithCure("%s", why.Cure).About(finding.AllRecipes)
}

// badPattern returns a finding at the first pattern that Go's regexp does not take, or nil.
func (s *Schema) badPattern() (fault error) {
	for _, id := range slices.Sorted(maps.Keys(s.sources)) {
		f := s.sources[id]
		eachPattern(&f.Root, func(pattern *string, at *document.Value) {
			if _, err := regexp.Compile(*pattern); err != nil && fault == nil {
				fault = unusable(f.At(at), explainPattern(*pattern, err))
			}
		})
	}
	return fault
}

func explainPattern(pattern string, err error) finding.Failure {
	place := "in the pattern " + finding.Quote(pattern) + ", "
	switch {
	case regexp.MustCompile(`\(\?<?[=!]`).MatchString(pattern):
		const cure = `state the rule with "not" or "allOf" and plain patterns`
		return finding.Failure{Cause: place + "look-around is not supported", Cure: cure}
	case regexp.MustCompile(`\\[1-9k]`).MatchString(pattern):
		return finding.Failure{Cause: place + "back-references are not supported", Cure: "spell the alternatives out"}
	}
	return finding.Failure{Cause: place + strings.TrimPrefix(err.Error(), "error parsing regexp: ")}
}
