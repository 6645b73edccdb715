package scan

import (
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Field is a key of recipe.json that the index carries as it is.
type Field struct {
	Key string
	// Default is written where the recipe gives nothing. If it is null, the key is left out.
	Default document.Value

	check func(o document.Fields, key string)
}

// The keys that other code asks for by name.
const (
	Language        = "language"
	Severity        = "severity"
	ExpectedVerdict = "expected_verdict"
	ExpectedRuntime = "expected_runtime"
)

// Fields are in the index's order. docs/development.md says how to add one.
var Fields = []Field{
	{Key: Language, check: isLanguage, Default: document.Str(Language, "unknown")},
	{Key: "tags", check: isList, Default: document.Value{Key: "tags", Kind: document.Array}},
	{Key: "symptom", check: isText},
	{Key: Severity, check: isText},
	{Key: ExpectedVerdict, check: isVerdict},
	{Key: ExpectedRuntime, check: isText},
	{Key: "path_a", check: isFlag},
}

// Keys are all that recipe.json may have.
var Keys = func() []string {
	keys := []string{"schema_version", "title"}
	for _, f := range Fields {
		keys = append(keys, f.Key)
	}
	// These are for other tools, and stay out of the index.
	return append(keys, "$schema", "upstream", "upstream_pr", "fix_candidate", "guests")
}()

// Given returns what recipe.json has under key, or nil for nothing, null, "" or false.
func (r *Source) Given(key string) *document.Value {
	if r.Metadata == nil {
		return nil
	}
	if v := r.Metadata.Root.Get(key); !document.Absent(v) && (v.Kind != document.Bool || v.Text == "true") {
		return v
	}
	return nil
}

// Text returns the string that recipe.json has under key, or "".
func (r *Source) Text(key string) string {
	if v := r.Given(key); v.Is(document.String) {
		return v.Text
	}
	return ""
}

func isText(o document.Fields, key string) { o.String(key) }
func isList(o document.Fields, key string) { o.Strings(key) }
func isFlag(o document.Fields, key string) { o.Bool(key) }

func isLanguage(o document.Fields, key string) {
	o.Require(key, `"python"`)
	isText(o, key)
}

func isVerdict(o document.Fields, key string) {
	if !contract.ReportOldVerdict(o.File, o.Object.Get(key), o.Log) {
		o.StringThat(key, func(s string) bool { return contract.Verdict(s).Valid() }, `"reproduced" or "unreproduced"`)
	}
}
