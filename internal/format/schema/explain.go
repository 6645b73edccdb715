package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	path, word := slices.Concat(doc.below, steps(e.InstanceLocation)), keyword(e)
	if doc.find(path) == nil { // the library gives the key "" no step of its own
		path = doc.below
	}
	value, name := doc.find(path), subject(doc, path)
	rule := s.source(e.AbsoluteKeywordLocation, &doc.finder)
	one := func(code finding.Code, format string, args ...any) []Violation {
		return []Violation{{Path: path, Value: value, Keyword: word, Code: code, Cause: fmt.Sprintf(format, args...)}}
	}
	missing := func(key, format string, args ...any) []Violation {
		violations := one(finding.MissingKey, format, args...)
		violations[0].Key = key
		violations[0].Cure = "add it"
		return violations
	}
	mustBe := func(want string) []Violation {
		return one(finding.BadValue, "%s must be %s, found %s", name, want, value.Spell())
	}

	asTheLibrarySays := one(finding.SchemaRejects, "%s breaks the schema's %q: %s", name, word, e.Message)
	switch {
	case e.Message == "not allowed": // the schema false, which has no keyword
		return one(finding.SchemaRejects, "%s is not allowed here", name)
	case rule == nil, strings.Contains(e.KeywordLocation, "/propertyNames/"):
		return asTheLibrarySays
	case word == "type":
		want := each(rule, func(v *document.Value) string { return typeNames[v.Text] })
		return one(finding.WrongType, "%s must be %s, found %s", name, finding.Join(want, "or"), value.DescribeType())
	case word == "const":
		return mustBe(rule.Spell())
	case word == "enum" && len(rule.Items) > maxChoices:
		return mustBe(fmt.Sprintf("one of the %d values that the schema lists, such as %s", len(rule.Items),
			rule.Items[0].Spell()))
	case word == "enum":
		return mustBe(finding.Join(each(rule, (*document.Value).Spell), "or"))
	case rule.Kind == document.String && isDependency(e.KeywordLocation):
		at := steps(e.KeywordLocation)
		return missing(rule.Text,
			"%s is missing from %s, which has %s", rule.Describe(), name, finding.Quote(at[len(at)-2]))
	case bounds[word] != "" && rule.Kind != document.Bool: // in draft 4, an exclusive bound is only a switch
		return mustBe(fmt.Sprintf(bounds[word], rule.Text))
	case word == "oneOf" && len(e.Causes) == 0:
		return one(finding.SchemaRejects, "%s fits several of the schema's forms, and may fit only one", name)
	case word == "format" && formatNames[rule.Text] != "":
		return mustBe(formatNames[rule.Text])
	case (word == "minLength" || word == "minItems") && rule.Text == "1":
		return one(finding.BadValue, "%s must not be empty", name)
	case word == "required":
		var all []Violation
		for _, key := range rule.Items {
			if doc.finder.Find(value, key.Text) == nil {
				all = append(all, missing(key.Text, "%s is missing from %s", key.Describe(), name)...)
			}
		}
		if all != nil { // or else the path has led to another object, as under the key ""
			return all
		}
	case word == "additionalProperties":
		object := s.source(strings.TrimSuffix(e.AbsoluteKeywordLocation, "/"+word), &doc.finder)
		if unknown := doc.unknownKeys(object, value, path); unknown != nil {
			return unknown
		}
	case word == "not":
		return one(finding.SchemaRejects, "%s has a form that the schema rules out", name)
	case len(e.Causes) > 0 && word != "minContains":
		var reasons []string
		for _, cause := range e.Causes {
			for _, v := range s.violations(doc, cause) {
				reasons = append(reasons, v.Cause)
			}
		}
		return one(finding.SchemaRejects,
			"%s fits none of the forms that the schema allows: %s", name, abridge(slices.Compact(reasons)))
	}
	return asTheLibrarySays
}

// maxChoices bounds the alternatives that one message lists.
const maxChoices = 20

func isDependency(location string) bool {
	at := steps(location)
	return len(at) >= 3 && (at[len(at)-3] == "dependencies" || at[len(at)-3] == "dependentRequired")
}

// abridge joins reasons, as far as anyone would read them.
func abridge(reasons []string) string {
	all := strings.Join(reasons[:min(len(reasons), maxChoices)], "; ")
	if short := fmt.Sprintf("%.2000s", all); len(short) < len(all) || len(reasons) > maxChoices {
		return short + "…"
	}
	return all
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
func (doc *instance) unknownKeys(object, value *document.Value, path []string) []Violation {
	properties := object.Get("properties")
	known := properties.Keys()
	var patterns []*regexp.Regexp
	for _, p := range object.Get("patternProperties").Keys() {
		patterns = append(patterns, regexp.MustCompile(p)) // it has compiled once
	}
	var all []Violation
	for i, key := range value.Keys() {
		if doc.finder.Find(properties, key) != nil || slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool {
			return p.MatchString(key)
		}) {
			continue
		}
		unknown := doc.suggester.UnknownKey(key, known)
		all = append(all, Violation{
			Path: append(slices.Clip(path), key), Value: &value.Items[i], Keyword: "additionalProperties",
			Code: finding.UnknownKey, Cause: unknown.Cause, Cure: unknown.Cure,
		})
	}
	return all
}

// subject names the value at path as a sentence would.
func subject(doc *instance, path []string) string {
	if len(path) == 0 {
		return "the document"
	} else if len(path) == 2 && path[0] == Entries {
		return "the entry"
	}
	parent, last := path[:len(path)-1], path[len(path)-1]
	if i, err := strconv.Atoi(last); err == nil && doc.find(parent).Is(document.Array) {
		return fmt.Sprintf("item %d of %s", i+1, subject(doc, parent))
	}
	return finding.Quote(last)
}

// formatNames say what a format wants.
var formatNames = map[string]string{
	"uri":       `an absolute URL with nothing left unescaped, such as "https://example.com/a%20b"`,
	"date-time": `a date and time such as "2026-01-31T12:00:00Z"`,
	"iso-8601":  `an ISO 8601 date and time such as "2026-01-31T12:00:00Z"`,
}

// bounds say what a keyword with one value wants.
var bounds = map[string]string{
	"minimum":          "%s or more",
	"maximum":          "%s or less",
	"exclusiveMinimum": "more than %s",
	"exclusiveMaximum": "less than %s",
	"multipleOf":       "a multiple of %s",
	"pattern":          "of the form %s",
}
