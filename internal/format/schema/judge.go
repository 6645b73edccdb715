package schema

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// maxRemembered bounds the answers kept for one rule, whose values may never repeat.
const maxRemembered = 256

// A judge says quickly whether a value is valid under one rule. It is not safe for concurrent use.
//
// Most values repeat across a catalogue, so it puts the question to the library
// in parts, and remembers the answers. A container is valid exactly when each of
// its items is valid under its own rule, and the container is under the shell:
// the same rule with those of the items left open.
type judge struct {
	owner       *Schema
	rule, shell *jsonschema.Schema

	members map[string]*judge
	element *judge
	passed  map[string]bool // by what the shell can see of a value
	key     []byte
}

var anything = &jsonschema.Schema{Always: new(true)}

func (s *Schema) newJudge(rule *jsonschema.Schema) *judge {
	for rule.Ref != nil && s.usesOnly(rule, "$ref") {
		rule = rule.Ref
	}
	shell := *rule
	shell.Properties = make(map[string]*jsonschema.Schema, len(rule.Properties))
	for key := range rule.Properties {
		shell.Properties[key] = anything
	}
	if elementRule(rule) != nil {
		shell.Items, shell.Items2020 = nil, anything
	}
	return &judge{owner: s, rule: rule, shell: &shell, members: map[string]*judge{}, passed: map[string]bool{}}
}

// elementRule returns the rule that holds for all the elements of an array, or nil.
func elementRule(rule *jsonschema.Schema) *jsonschema.Schema {
	if len(rule.PrefixItems) > 0 {
		return nil
	}
	return cmp.Or(rule.Items2020, asSchema(rule.Items))
}

func (j *judge) accepts(v *document.Value) bool {
	if !j.shellAccepts(v) {
		return false
	}
	for i := range v.Items {
		if item := j.judgeOf(v.Kind, v.Items[i].Key); item != nil && !item.accepts(&v.Items[i]) {
			return false
		}
	}
	return true
}

// judgeOf returns the judge of an item of a container, or nil if the shell has judged it.
func (j *judge) judgeOf(container document.Kind, key string) *judge {
	if container == document.Array {
		if rule := elementRule(j.rule); j.element == nil && rule != nil {
			j.element = j.owner.newJudge(rule)
		}
		return j.element
	}
	member := j.members[key]
	if member == nil && j.rule.Properties[key] != nil {
		member = j.owner.newJudge(j.rule.Properties[key])
		j.members[strings.Clone(key)] = member
	}
	return member
}

func (j *judge) shellAccepts(v *document.Value) bool {
	const longestKey = 1024
	j.key = append(j.key[:0], byte(v.Kind))
	j.key = append(j.key, v.Text[:min(len(v.Text), longestKey)]...)
	for i := 0; v.Kind == document.Object && i < len(v.Items) && len(j.key) <= longestKey; i++ {
		j.key = append(binary.AppendUvarint(j.key, uint64(len(v.Items[i].Key))), v.Items[i].Key...)
	}
	if j.passed[string(j.key)] {
		return true
	}
	if !affords(j.shell, v) {
		return false
	}
	seen, repeats := v, v.Kind != document.Object && v.Kind != document.Array
	if !repeats && j.owner.seesOnlyKeys(j.shell, v) {
		seen, repeats = &document.Value{Kind: v.Kind}, true
		for _, key := range v.Keys() {
			seen.Items = append(seen.Items, document.Value{Key: key})
		}
	}
	if j.shell.Validate(seen.Any()) != nil {
		return false
	}
	if repeats && len(j.passed) < maxRemembered && len(j.key) <= longestKey {
		j.passed[string(j.key)] = true
	}
	return true
}

// seesOnlyKeys reports whether a rule gives the same answer for every container
// that is of v's kind and, if it is an object, has v's keys.
func (s *Schema) seesOnlyKeys(rule *jsonschema.Schema, v *document.Value) bool {
	if rule == nil || rule.Always != nil {
		return true
	}
	if !s.usesOnly(rule, "type", "required", "properties", "additionalProperties", "items", "dependencies", "dependentRequired",
		"dependentSchemas", "$ref", "not", "if", "then", "else", "allOf", "anyOf", "oneOf") {
		return false
	}
	isOpen := func(item *jsonschema.Schema) bool { return item == nil || item == anything }
	if !isOpen(asSchema(rule.AdditionalProperties)) || !isOpen(rule.Items2020) || rule.Items != nil {
		return false
	}
	same := slices.Concat([]*jsonschema.Schema{rule.Ref, rule.Not, rule.If, rule.Then, rule.Else}, rule.AllOf, rule.AnyOf, rule.OneOf)
	for _, key := range v.Keys() {
		if !isOpen(rule.Properties[key]) {
			return false
		}
		same = append(same, rule.DependentSchemas[key], asSchema(rule.Dependencies[key]))
	}
	return !slices.ContainsFunc(same, func(rule *jsonschema.Schema) bool { return !s.seesOnlyKeys(rule, v) })
}

// surelyAccepts reports whether a judge finds doc valid. If not, only the whole check can tell why.
func (s *Schema) surelyAccepts(doc *document.Value) bool {
	if s.dynamic {
		return false
	}
	j, _ := s.judges.Get().(*judge)
	if j == nil {
		j = s.newJudge(s.compiled)
	}
	defer s.judges.Put(j)
	return j.accepts(doc)
}
