package schema

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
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
		rule.DynamicRef, rule.RecursiveRef, rule.PropertyNames, rule.UnevaluatedProperties, rule.UnevaluatedItems, rule.Contains,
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

var errCycle = errors.New("its references lead in a circle, so that checking a document would never end; let one of them state a rule")

// findCycle returns an error if a rule comes back to itself without going into
// the document. The library notices only some such cycles, and none across files.
func (s *Schema) findCycle() error {
	finished := map[*jsonschema.Schema]bool{} // false while the rule's own references are being followed
	pending := []*jsonschema.Schema{s.compiled}
	var isInCycle func(*jsonschema.Schema) bool
	isInCycle = func(rule *jsonschema.Schema) bool {
		if done, seen := finished[rule]; seen {
			return !done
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

// An anchor is a rule with a $dynamicAnchor.
type anchor struct {
	file string // the URL of its file
	rule *jsonschema.Schema
}

// compileAnchors returns all of a schema's, which the library keeps to itself.
func (s *Schema) compileAnchors(c *jsonschema.Compiler) ([]anchor, error) {
	var anchors []anchor
	for _, id := range slices.Sorted(maps.Keys(s.sources)) {
		for _, pointer := range anchorPointers(&s.sources[id].Root, "") {
			rule, err := c.Compile(id + "#" + pointer)
			if err != nil {
				return nil, err
			}
			anchors = append(anchors, anchor{fileOf(rule), rule})
		}
	}
	return anchors, nil
}

var escapePointer = strings.NewReplacer("~", "~0", "/", "~1")

// anchorPointers returns the JSON pointers of the objects in v that have a $dynamicAnchor.
func anchorPointers(v *document.Value, pointer string) (found []string) {
	if v.Get("$dynamicAnchor").Is(document.String) {
		found = append(found, pointer)
	}
	for i := range v.Items {
		step := strconv.Itoa(i)
		if v.Kind == document.Object {
			step = url.PathEscape(escapePointer.Replace(v.Items[i].Key))
		}
		found = append(found, anchorPointers(&v.Items[i], pointer+"/"+step)...)
	}
	return found
}

func fileOf(rule *jsonschema.Schema) string {
	file, _, _ := strings.Cut(rule.Location, "#")
	return file
}
