package schema

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

// One memo, with all that it remembers, must agree with the library on every document.
func TestMemoAgreesWithTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 5))
	fill := func(forms []string, depth int, inner func(int) string) string {
		parts := strings.Split(forms[rng.IntN(len(forms))], "_")
		for i := range len(parts) - 1 {
			parts[i] += inner(depth - 1)
		}
		return strings.Join(parts, "")
	}
	var rule, value func(depth int) string
	rule = func(depth int) string {
		forms := []string{
			`true`, `{}`, `{"type": "object"}`, `{"const": 1}`, `{"type": "string"}`,
			`{"required": ["a"]}`, `{"maxItems": 1}`, `{"const": {"a": 1}}`,
			`{"type": "string", "minLength": 2}`,
			`{"type": "string", "pattern": "^a"}`,
			`{"type": "string", "format": "uri"}`,
		}
		if depth > 0 {
			forms = []string{
				`{"properties": {"a": _, "b": _}}`,
				`{"properties": {"a": _}, "additionalProperties": _}`,
				`{"properties": {"a": _}, "unevaluatedProperties": false}`,
				`{"items": _}`,
				`{"items": _, "uniqueItems": true}`,
				`{"prefixItems": [_], "items": _}`,
				`{"items": [_]}`,
				`{"contains": _}`,
				`{"not": _}`,
				`{"oneOf": [_, _]}`,
				`{"if": _, "then": _, "properties": {"b": _}}`,
				`{"dependentSchemas": {"a": _}}`,
				`{"dependencies": {"b": _}}`,
				`{"patternProperties": {"a": _}, "properties": {"a": _}}`,
				`{"$ref": "#/$defs/d", "properties": {"a": _}}`,
				`{"$ref": "#/$defs/d"}`,
			}
		}
		return fill(forms, depth-rng.IntN(2), rule)
	}
	value = func(depth int) string {
		forms := []string{
			`1`, `2`, `"1"`, `"é"`, `"a:b"`, `null`, `[]`, `{}`,
			`[_]`, `[_, _]`, `{"a": _}`, `{"b": _}`, `{"a": _, "b": _}`,
		}
		if depth == 0 {
			forms = forms[:8]
		}
		return fill(forms, depth, value)
	}
	outcomes := map[bool]int{}
	drafts := []string{"https://json-schema.org/draft/2020-12/schema", "http://json-schema.org/draft-07/schema#"}
	for i := range 600 {
		draft := drafts[i%2]
		text := fmt.Sprintf(`{"$schema": %q, "$defs": {"d": %s}, "items": %s}`, draft, rule(0), rule(3))
		s, err := compile(testkit.Files{"s": text}.FS(), "s")
		if err != nil {
			continue // not a schema of that draft
		}
		m := s.newMemo(s.compiled)
		for range 100 {
			f, err := document.ParseJSON("", []byte("["+value(2)+"]"))
			testkit.Must(t, err)
			want := s.compiled.Validate(f.Root.Any()) == nil
			outcomes[want]++
			if m.accepts(&f.Root) != want {
				t.Fatalf("%s\non %s: want %v", text, f.Text(), want)
			}
		}
	}
	if min(outcomes[true], outcomes[false]) < 5000 {
		t.Errorf("too few of either outcome: %v", outcomes)
	}
}
