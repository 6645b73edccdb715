package diff

import (
	"iter"
	"maps"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Delta names the items that differ between two lists, in the order of those lists.
type Delta struct{ Added, Removed, Changed []string }

// CompareLists matches the objects in two arrays by what they have under nameKey.
func CompareLists(old, now *document.Value, nameKey string) Delta {
	var d Delta
	unmatched := maps.Collect(named(old, nameKey))
	for name, item := range named(now, nameKey) {
		if before := unmatched[name]; before == nil {
			d.Added = append(d.Added, name)
		} else if !before.Equal(*item) {
			d.Changed = append(d.Changed, name)
		}
		delete(unmatched, name)
	}
	for name, item := range named(old, nameKey) {
		if unmatched[name] == item {
			d.Removed = append(d.Removed, name)
		}
	}
	return d
}

func named(list *document.Value, nameKey string) iter.Seq2[string, *document.Value] {
	return func(yield func(string, *document.Value) bool) {
		for item := range list.All() {
			if name := item.Get(nameKey); name != nil && !yield(name.Text, item) {
				return
			}
		}
	}
}
