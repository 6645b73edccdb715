package layout

import (
	"path"
	"strings"
)

// IsInputName reports whether a file called name is read wherever it stands.
func IsInputName(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case "readme.md", Metadata, Roundtrip, Affected, Preview, Japanese, Domain, Pin, Settings:
		return true
	}
	ok, _ := path.Match("*.schema.json", name)
	return ok
}

// IsRecord reports whether the file at a path in a recipe's directory only describes the recipe, and is never run.
func IsRecord(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") || name == Snapshot || path.Dir(name) == "." && IsInputName(name)
}
