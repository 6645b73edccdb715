package schema

import (
	"cmp"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// maxRemembered bounds the answers kept for one rule, whose values may never repeat.
const maxRemembered = 256

// A memo says quickly whether a value is valid under one rule. It is not safe for concurrent use.
//
// Most values repeat across a catalogue, so it puts the question to the library
// in parts, and remembers the answers. A container is valid exactly when each of
// its items is valid under its own rule, and the container is under the shell:
// the same rule with those of the items left open.
type memo struct {
	owner         *Schema
	rule, shell   *jsonschema.Schema
	isPlainString bool // the rule asks for no more than a length, a pattern and a URI

	members map[string]*memo
	element *memo
	passed  map[string]bool // by what the shell can see of a value
	key     []byte
}

var anything = &jsonschema.Schema{Always: new(true)}

func (s *Schema) newMemo(rule *jsonschema.Schema) *memo {
	for rule.Ref != nil && s.usesOnly(rule, "$ref") {
		rule = rule.Ref
	}
	shell := *rule
	shell.Properties = make(map[string]*jsonschema.Schema, len(rule.Properties))
	for key := range rule.Properties {
		shell.Properties[key] = anything
	}
	if elementRule(rule) != nil {
		shell.Items = nil
		shell.Items2020 = anything
	}
	m := &memo{owner: s, rule: rule, shell: &shell, members: map[string]*memo{}, passed: map[string]bool{}}
	m.isPlainString = slices.Contains(rule.Types, "string") && cmp.Or(rule.Format, "uri") == "uri" &&
		s.usesOnly(rule, "type", "minLength", "pattern", "format")
	return m
}

// elementRule returns the rule that holds for all the elements of an array, or nil.
func elementRule(rule *jsonschema.Schema) *jsonschema.Schema {
	if len(rule.PrefixItems) > 0 {
		return nil
	}
	return cmp.Or(rule.Items2020, asSchema(rule.Items))
}

func (m *memo) accepts(v *document.Value) bool {
	if !m.shellAccepts(v) {
		return false
	}
	for i := range v.Items {
		if item := m.memoFor(v.Kind, v.Items[i].Key); item != nil && !item.accepts(&v.Items[i]) {
			return false
		}
	}
	return true
}

// memoFor returns the memo of an item of a container, or nil if the shell has judged it.
func (m *memo) memoFor(container document.Kind, key string) *memo {
	if container == document.Array {
		if rule := elementRule(m.rule); m.element == nil && rule != nil {
			m.element = m.owner.newMemo(rule)
		}
		return m.element
	}
	member := m.members[key]
	if member == nil && m.rule.Properties[key] != nil {
		member = m.owner.newMemo(m.rule.Properties[key])
		m.members[key] = member
	}
	return member
}

func (m *memo) shellAccepts(v *document.Value) bool {
	if r := m.rule; m.isPlainString && v.Kind == document.String { // slugs, titles and URLs never repeat
		return utf8.RuneCountInString(v.Text) >= r.MinLength &&
			(r.Pattern == nil || r.Pattern.MatchString(v.Text)) && (r.Format == "" || address.IsURI(v.Text))
	}
	const longestKey = 1024
	m.key = append(m.key[:0], byte(v.Kind))
	m.key = append(m.key, v.Text[:min(len(v.Text), longestKey)]...)
	for i := 0; v.Kind == document.Object && i < len(v.Items) && len(m.key) <= longestKey; i++ {
		m.key = append(binary.AppendUvarint(m.key, uint64(len(v.Items[i].Key))), v.Items[i].Key...)
	}
	if m.passed[string(m.key)] {
		return true
	}
	if m.owner.checkCost(m.shell, v) != nil {
		return false
	}
	seen, repeats := v, v.Kind != document.Object && v.Kind != document.Array
	if !repeats && m.owner.seesOnlyKeys(m.shell, v) {
		seen = &document.Value{Kind: v.Kind}
		repeats = true
		for _, key := range v.Keys() {
			seen.Items = append(seen.Items, document.Value{Key: key})
		}
	}
	if m.shell.Validate(seen.Any()) != nil {
		return false
	}
	if repeats && len(m.passed) < maxRemembered && len(m.key) <= longestKey {
		m.passed[string(m.key)] = true
	}
	return true
}

// seesOnlyKeys reports whether a rule gives the same answer for every container
// that is of v's kind and, if it is an object, has v's keys.
func (s *Schema) seesOnlyKeys(rule *jsonschema.Schema, v *document.Value) bool {
	if rule == nil || rule.Always != nil {
		return true
	}
	if !s.usesOnly(rule, "type", "required", "properties", "additionalProperties", "items",
		"dependencies", "dependentRequired", "dependentSchemas", "$ref",
		"not", "if", "then", "else", "allOf", "anyOf", "oneOf") {
		return false
	}
	isOpen := func(item *jsonschema.Schema) bool { return item == nil || item == anything }
	if !isOpen(asSchema(rule.AdditionalProperties)) || !isOpen(rule.Items2020) || rule.Items != nil {
		return false
	}
	same := sameValueRules(rule, nil)
	for _, key := range v.Keys() {
		if !isOpen(rule.Properties[key]) {
			return false
		}
		same = append(same, rule.DependentSchemas[key], asSchema(rule.Dependencies[key]))
	}
	return !slices.ContainsFunc(same, func(rule *jsonschema.Schema) bool { return !s.seesOnlyKeys(rule, v) })
}
