package diff

import (
	"hash/maphash"
	"strings"

	"github.com/vivarium-tools/genindex/internal/format/document"
)

// An Item is a recipe or a project of an index, reduced to what tells whether it has changed.
type Item struct {
	Name string
	sum  uint64 // of its content; 0 if only the name is known
}

// Items returns those of a list, which have their names under nameKey.
func Items(list *document.List, nameKey string) []Item {
	var items []Item
	for _, chunk := range list.Chunks() {
		for i := range chunk {
			if name := chunk[i].Get(nameKey); name != nil {
				items = append(items, Item{strings.Clone(name.Text), sum(&chunk[i])})
			}
		}
	}
	return items
}

var seed = maphash.MakeSeed()

// sum hashes a value where it is. Encoding it would copy a text that may be most of the file.
func sum(whole *document.Value) uint64 {
	type part struct {
		kind      document.Kind
		key, text string
		items     int
	}
	var h maphash.Hash
	h.SetSeed(seed)
	whole.Walk(func(v *document.Value) { maphash.WriteComparable(&h, part{v.Kind, v.Key, v.Text, len(v.Items)}) })
	return h.Sum64()
}

// A Delta names the items that differ between two lists, in the order of those lists.
type Delta struct{ Added, Removed, Changed []string }

// CompareItems matches two lists by their names.
func CompareItems(old, now []Item) Delta {
	var d Delta
	unmatched := make(map[string]uint64, len(old))
	for _, item := range old {
		unmatched[item.Name] = item.sum
	}
	for _, item := range now {
		if oldSum, ok := unmatched[item.Name]; !ok {
			d.Added = append(d.Added, item.Name)
		} else if oldSum != item.sum {
			d.Changed = append(d.Changed, item.Name)
		}
		delete(unmatched, item.Name)
	}
	for _, item := range old {
		if _, ok := unmatched[item.Name]; ok {
			d.Removed = append(d.Removed, item.Name)
			delete(unmatched, item.Name)
		}
	}
	return d
}
