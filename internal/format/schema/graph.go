package schema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// sameValueRules returns the rules that the library applies to every value that it applies rule to.
// They leave out the two references whose target depends on the way there.
func sameValueRules(rule *jsonschema.Schema, buffer []*jsonschema.Schema) []*jsonschema.Schema {
	for _, sub := range [...]*jsonschema.Schema{rule.Ref, rule.Not, rule.If, rule.Then, rule.Else} {
		if sub != nil {
			buffer = append(buffer, sub)
		}
	}
	return append(append(append(buffer, rule.AllOf...), rule.AnyOf...), rule.OneOf...)
}

// conditionalRules returns those that it applies only to some values, or to their items. Some may be nil.
func conditionalRules(rule *jsonschema.Schema) []*jsonschema.Schema {
	tuple, _ := rule.Items.([]*jsonschema.Schema)
	subs := slices.Concat(tuple, rule.PrefixItems, []*jsonschema.Schema{
		rule.DynamicRef, rule.RecursiveRef, rule.PropertyNames, rule.UnevaluatedProperties, rule.UnevaluatedItems,
		rule.Contains,
		rule.Items2020, asSchema(rule.Items), asSchema(rule.AdditionalItems), asSchema(rule.AdditionalProperties),
	})
	subs = slices.AppendSeq(subs, maps.Values(rule.Properties))
	subs = slices.AppendSeq(subs, maps.Values(rule.PatternProperties))
	subs = slices.AppendSeq(subs, maps.Values(rule.DependentSchemas))
	for _, dependency := range rule.Dependencies {
		subs = append(subs, asSchema(dependency))
	}
	return subs
}

var errCycle = finding.Failure{
	Cause: "its references lead in a circle, so that checking a document would never end",
	Cure:  "let one of them state a rule",
}

// checkRules returns an error if a rule comes back to itself without going into the document. The library
// notices only some such cycles, and none across files. It also mends "enum": [], which the library ignores.
func (s *Schema) checkRules() error {
	finished := map[*jsonschema.Schema]bool{} // false while the rule's own references are being followed
	pending := []*jsonschema.Schema{s.compiled}
	for _, a := range s.anchors {
		pending = append(pending, a.rule)
	}
	var isInCycle func(*jsonschema.Schema) bool
	isInCycle = func(rule *jsonschema.Schema) bool {
		if done, seen := finished[rule]; seen {
			return !done
		}
		if rule.Enum != nil && len(rule.Enum) == 0 {
			rule.Always = new(false)
		}
		finished[rule] = false
		pending = append(pending, conditionalRules(rule)...)
		found := slices.ContainsFunc(sameValueRules(rule, nil), isInCycle)
		finished[rule] = true
		return found
	}
	for i := 0; i < len(pending); i++ {
		if pending[i] != nil && isInCycle(pending[i]) {
			return errCycle
		}
	}
	return nil
}
