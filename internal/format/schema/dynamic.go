package schema

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// This file follows the references whose target depends on the way to them.

// An anchor is a rule with a $dynamicAnchor.
type anchor struct {
	file string // the URL of its file
	rule *jsonschema.Schema
}

// compileAnchors returns all that are in the files which it has loaded, which the library keeps to itself.
func (s *Schema) compileAnchors(c *jsonschema.Compiler, loaded []string) ([]anchor, error) {
	var anchors []anchor
	for _, id := range loaded {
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

// recursiveTarget returns the rule that a $recursiveRef to written leads to from the present scope.
func (b *budget) recursiveTarget(written *jsonschema.Schema) *jsonschema.Schema {
	outermost := slices.IndexFunc(b.scope, func(rule *jsonschema.Schema) bool { return rule.RecursiveAnchor })
	if !written.RecursiveAnchor || outermost < 0 {
		return written
	}
	return b.scope[outermost]
}

// dynamicTargets returns the rules that a $dynamicRef to written may lead to: the other
// anchors of that name in the outermost file of the scope that has any, or else written.
func (b *budget) dynamicTargets(written *jsonschema.Schema) []*jsonschema.Schema {
	b.steps -= len(b.scope) * len(b.anchors) / 64
	for _, outer := range b.scope {
		var targets []*jsonschema.Schema
		for _, a := range b.anchors {
			if a.rule != written && a.rule.DynamicAnchor == written.DynamicAnchor && a.file == fileOf(outer) {
				targets = append(targets, a.rule)
			}
		}
		// The library takes written itself where the reference is a pointer, or its
		// rivals are out of scope. That costs nothing more if they include it.
		if len(targets) == 1 && targets[0].Ref == written {
			return targets
		} else if targets != nil {
			return append(targets, written)
		}
	}
	return []*jsonschema.Schema{written}
}
