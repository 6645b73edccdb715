package schema

import (
	"cmp"
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

var errTooCostly = errors.New("its rules multiply, so that checking a document would take more than the limit of 200 steps a value; let fewer alternatives refer to the same rules")

// isAffordable reports whether validating doc takes a number of steps in proportion to its
// size. The library cannot be stopped, so this walks the same ways before it does.
func isAffordable(rule *jsonschema.Schema, doc *document.Value) bool {
	values := 0
	doc.Walk(func(*document.Value) { values++ })
	b := budget(min(10_000+200*values, 1_000_000+10*values))
	b.spend(rule, doc, 0)
	return b >= 0
}

// A budget is the steps that are left.
type budget int

// spend takes off what applying s to v costs at most.
func (b *budget) spend(s *jsonschema.Schema, v *document.Value, depth int) {
	if s == nil || *b < 0 {
		return
	}
	// A failure spells out the whole way to its rule, so depth has a price too.
	*b -= budget(1 + len(v.Items) + depth/16 + (len(s.Enum)+len(s.Properties))/64)
	depth++
	for _, sub := range [...]*jsonschema.Schema{s.Ref, s.DynamicRef, s.RecursiveRef, s.Not, s.If, s.Then, s.Else} {
		if sub != nil {
			b.spend(sub, v, depth)
		}
	}
	for _, subs := range [...][]*jsonschema.Schema{s.AllOf, s.AnyOf, s.OneOf} {
		for _, sub := range subs {
			b.spend(sub, v, depth)
		}
	}
	for i := 0; i < len(v.Items) && *b >= 0; i++ {
		if v.Kind == document.Object {
			b.spendOnMember(s, v, &v.Items[i], depth)
		} else {
			b.spendOnElement(s, i, &v.Items[i], depth)
		}
	}
}

func (b *budget) spendOnMember(s *jsonschema.Schema, object, member *document.Value, depth int) {
	b.spend(cmp.Or(s.Properties[member.Key], asSchema(s.AdditionalProperties), s.UnevaluatedProperties), member, depth)
	b.spend(cmp.Or(s.DependentSchemas[member.Key], asSchema(s.Dependencies[member.Key])), object, depth)
	b.spend(s.PropertyNames, &document.Value{}, depth)
	for pattern, sub := range s.PatternProperties {
		*b--
		if pattern.MatchString(member.Key) {
			b.spend(sub, member, depth)
		}
	}
}

func (b *budget) spendOnElement(s *jsonschema.Schema, i int, element *document.Value, depth int) {
	tuple, _ := s.Items.([]*jsonschema.Schema)
	if tuple == nil {
		tuple = s.PrefixItems
	}
	if i < len(tuple) {
		b.spend(tuple[i], element, depth)
	} else {
		b.spend(cmp.Or(s.Items2020, asSchema(s.Items), asSchema(s.AdditionalItems), s.UnevaluatedItems), element, depth)
	}
	b.spend(s.Contains, element, depth)
}

// asSchema returns the schema in one of the library's fields that may hold other things.
func asSchema(field any) *jsonschema.Schema {
	s, _ := field.(*jsonschema.Schema)
	return s
}
