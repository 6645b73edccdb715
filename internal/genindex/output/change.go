package output

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"
)

// maxNamed bounds the entries that one message names of each sort.
const maxNamed = 50

// Describe says how a stale file differs from what it should be, in words that follow its name.
func (f File) Describe() string {
	if f.isMissing() {
		return "is missing"
	} else if f.unread != nil {
		return fmt.Sprintf("is larger than the limit of %v", document.MaxIndex)
	}
	old, err := document.ParseIndex(f.Path, f.old)
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		return fmt.Sprintf("is not JSON that can be read (%s at line %d)", fault.Code, max(fault.Line, 1))
	}
	want, err := document.ParseIndex(f.Path, f.Want)
	if err != nil {
		return "is stale" // the new file is past what can be read back, which is no reason not to say so
	}
	listKey, nameKey := schema.Entries, "slug"
	if filepath.Base(f.Path) == layout.Projects {
		listKey, nameKey = "projects", "project"
	}
	d := diff.CompareLists(old.Root.Get(listKey), want.Root.Get(listKey), nameKey)
	var parts []string
	for i, names := range [][]string{d.Added, d.Removed, d.Changed} {
		if len(names) > 0 {
			parts = append(parts, []string{"added: ", "removed: ", "changed: "}[i]+List(names))
		}
	}
	const alike = "the same entries, but their order, the formatting, the encoding or the header differs"
	return "is stale (" + cmp.Or(strings.Join(parts, "; "), alike) + ")"
}

// List names entries, as many as one message can hold.
func List(names []string) string {
	shown := slices.Clone(names[:min(len(names), maxNamed)])
	for i, name := range shown {
		shown[i] = fmt.Sprintf("%.255s", name)
	}
	if more := len(names) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}
