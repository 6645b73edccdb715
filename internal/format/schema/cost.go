package schema

import (
	"cmp"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// maxValuesAtOnce bounds what the library is given. It needs a copy, and a kilobyte for each fault that it finds.
const maxValuesAtOnce = 600_000

// checkCost returns an error unless validating doc takes a number of steps in proportion to
// its size. The library cannot be stopped, so this walks the same ways before it does.
func (s *Schema) checkCost(rule *jsonschema.Schema, doc *document.Value) error {
	values := doc.Count()
	if values > maxValuesAtOnce {
		return finding.At(s.Path).Errorf(finding.TooLarge,
			"rules about the whole list can be applied to no more than the limit of %d values", maxValuesAtOnce).
			WithCure("remove them")
	}
	b := budget{steps: min(10_000+200*values, 1_000_000+10*values), anchors: s.anchors}
	b.spend(rule, doc)
	if b.steps < 0 {
		return finding.Failure{
			Cause: "its rules multiply, so that checking a document " +
				"would take more than the limit of 200 steps a value",
			Cure: "let fewer alternatives refer to the same rules",
		}
	}
	return nil
}

// A budget is the steps that are left.
type budget struct {
	steps   int
	anchors []anchor
	scope   []*jsonschema.Schema // the rules on the way to the present one, the outermost first
}

// spend takes off what applying rule to v costs at most.
func (b *budget) spend(rule *jsonschema.Schema, v *document.Value) {
	if rule == nil || b.steps < 0 {
		return
	}
	// A failure spells out the whole way to its rule, so depth has a price too.
	b.steps -= 1 + len(v.Items) + len(b.scope)/16 + (len(rule.Enum)+len(rule.Properties))/64
	b.scope = append(b.scope, rule)
	var buffer [8]*jsonschema.Schema
	for _, sub := range sameValueRules(rule, buffer[:0]) {
		b.spend(sub, v)
	}
	if rule.RecursiveRef != nil {
		b.spend(b.recursiveTarget(rule.RecursiveRef), v)
	}
	if rule.DynamicRef != nil {
		for _, target := range b.dynamicTargets(rule.DynamicRef) {
			b.spend(target, v)
		}
	}
	for i := 0; i < len(v.Items) && b.steps >= 0; i++ {
		if v.Kind == document.Object {
			b.spendOnMember(rule, v, &v.Items[i])
		} else {
			b.spendOnElement(rule, i, &v.Items[i])
		}
	}
	b.scope = b.scope[:len(b.scope)-1]
}

func (b *budget) spendOnMember(rule *jsonschema.Schema, object, member *document.Value) {
	b.spend(cmp.Or(rule.Properties[member.Key], asSchema(rule.AdditionalProperties), rule.UnevaluatedProperties),
		member)
	b.spend(cmp.Or(rule.DependentSchemas[member.Key], asSchema(rule.Dependencies[member.Key])), object)
	b.spend(rule.PropertyNames, &document.Value{})
	for pattern, sub := range rule.PatternProperties {
		b.steps--
		if pattern.MatchString(member.Key) {
			b.spend(sub, member)
		}
	}
}

func (b *budget) spendOnElement(rule *jsonschema.Schema, i int, element *document.Value) {
	tuple, _ := rule.Items.([]*jsonschema.Schema)
	if tuple == nil {
		tuple = rule.PrefixItems
	}
	if i < len(tuple) {
		b.spend(tuple[i], element)
	} else {
		b.spend(cmp.Or(rule.Items2020, asSchema(rule.Items), asSchema(rule.AdditionalItems),
			rule.UnevaluatedItems), element)
	}
	b.spend(rule.Contains, element)
}

// asSchema returns the schema in one of the library's fields that may hold other things.
func asSchema(field any) *jsonschema.Schema {
	s, _ := field.(*jsonschema.Schema)
	return s
}
