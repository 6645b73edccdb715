package schema

import (
	"testing"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/testkit"
)

func TestFailedReferenceMakesNoMemberUnevaluated(t *testing.T) {
	const rules = `{"$schema": "https://json-schema.org/draft/2020-12/schema",
		"$ref": "#/$defs/base", "unevaluatedProperties": false,
		"properties": {"own": {"type": "string"}, "inner": {"$ref": "#"}},
		"$defs": {"base": {"properties": {"a": {"type": "string"}, "b": true}}}}`
	s, err := compile(testkit.Files{"s.json": rules}.FS(), "s.json")
	testkit.Must(t, err)
	for text, want := range map[string][]string{
		`{"a": 1, "b": 1}`:            {`"a" must be a string, found 1`},
		`{"inner": {"a": 1, "b": 1}}`: {`"a" must be a string, found 1`},
		`{"own": 1, "b": 1, "c": 1}`:  {`"c" is not allowed here`, `"own" must be a string, found 1`},
	} {
		f, err := document.ParseJSON("f", []byte(text))
		testkit.Must(t, err)
		violations, err := s.Check(&f.Root)
		testkit.Must(t, err)
		var got []string
		for _, v := range violations {
			got = append(got, v.Cause)
		}
		testkit.Equal(t, want, got)
	}
}
