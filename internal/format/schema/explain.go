package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

var typeNames = map[string]string{
	"null": "null", "boolean": "true or false", "integer": "an integer", "number": "a number",
	"string": "a string", "array": "an array", "object": "an object",
}

// explain words one of the library's errors from the keyword's own value, since
// the library's messages vary from run to run and speak of schemas.
func (s *Schema) explain(doc *instance, e *jsonschema.ValidationError) []Violation {
	path, word := steps(e.InstanceLocation), keyword(e)
	if doc.root.Find(path...) == nil { // the library gives the key "" no step of its own
		path = nil
	}
	value, name := doc.root.Find(path...), subject(doc, path)
	rule := s.source(e.AbsoluteKeywordLocation)
	one := func(code finding.Code, format string, args ...any) []Violation {
		return []Violation{{Path: path, Keyword: word, Code: code, Message: fmt.Sprintf(format, args...)}}
	}
	mustBe := func(want string) []Violation {
		return one(finding.BadValue, "%s must be %s, found %s", name, want, value.Describe())
	}

	switch {
	case e.Message == "not allowed": // the schema false, which has no keyword
		return one(finding.SchemaRejects, "%s is not allowed here", name)
	case rule == nil, strings.Contains(e.KeywordLocation, "/propertyNames/"):
		// Nothing better to say than the library does.
	case word == "type":
		want := each(rule, func(v *document.Value) string { return typeNames[v.Text] })
		return one(finding.WrongType, "%s must be %s, found %s", name, finding.Join(want, "or"), value.DescribeType())
	case word == "const" && len(rule.Items) == 0, word == "enum":
		return mustBe(finding.Join(each(rule, (*document.Value).Describe), "or"))
	case word == "format" && formatNames[rule.Text] != "":
		return mustBe(formatNames[rule.Text])
	case word == "pattern":
		return mustBe("of the form " + rule.Text)
	case word == "minimum":
		return mustBe(rule.Text + " or more")
	case word == "maximum":
		return mustBe(rule.Text + " or less")
	case (word == "minLength" || word == "minItems") && rule.Text == "1":
		return one(finding.BadValue, "%s must not be empty", name)
	case word == "required":
		var all []Violation
		for _, key := range rule.Items {
			if value.Get(key.Text) == nil {
				all = append(all, one(finding.MissingKey, "%s is missing from %s; add it", key.Describe(), name)...)
			}
		}
		return all
	case word == "additionalProperties":
		object := s.source(strings.TrimSuffix(e.AbsoluteKeywordLocation, "/"+word))
		if unknown := unknownKeys(object, value, path); unknown != nil {
			return unknown
		}
	case word == "not":
		return one(finding.SchemaRejects, "%s has a form that the schema rules out", name)
	case len(e.Causes) > 0 && word != "minContains":
		var reasons []string
		for _, cause := range e.Causes {
			for _, v := range s.violations(doc, cause) {
				reasons = append(reasons, strings.TrimSuffix(v.Message, "; add it"))
			}
		}
		return one(finding.SchemaRejects, "%s fits none of the forms that the schema allows: %s", name, strings.Join(slices.Compact(reasons), "; "))
	}
	return one(finding.SchemaRejects, "%s breaks the schema's %q: %s", name, word, e.Message)
}

// each maps the elements of an array, or else v itself.
func each(v *document.Value, f func(*document.Value) string) []string {
	if v.Kind != document.Array {
		return []string{f(v)}
	}
	out := make([]string, len(v.Items))
	for i := range v.Items {
		out[i] = f(&v.Items[i])
	}
	return out
}

// unknownKeys returns a violation for each member of value that the object's schema does not list.
func unknownKeys(object, value *document.Value, path []string) []Violation {
	known := object.Get("properties").Keys()
	var patterns []*regexp.Regexp
	for _, p := range object.Get("patternProperties").Keys() {
		patterns = append(patterns, regexp.MustCompile(p)) // it has compiled once
	}
	var all []Violation
	for _, key := range value.Keys() {
		if !slices.Contains(known, key) && !slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(key) }) {
			all = append(all, Violation{
				Path: append(slices.Clip(path), key), Keyword: "additionalProperties",
				Code: finding.UnknownKey, Message: finding.DescribeUnknown(key, known),
			})
		}
	}
	return all
}
