package output

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/limit"
)

// maxNamed bounds the entries that one message names of each sort.
const maxNamed = 50

// A Change is how a stale file differs from what it should be.
type Change struct {
	File
	// Summary says so in words that follow the file's name.
	Summary string

	old, want      []byte
	missing        bool
	tooLargeToDiff bool // no diff of it could be short
}

// Compare reads a stale file and sums up the difference.
func Compare(f File) (Change, error) {
	c := Change{File: f, want: slices.Concat(f.Want...)}
	file, err := os.Open(f.Target)
	if errors.Is(err, fs.ErrNotExist) {
		c.Summary, c.missing = "is missing", true
		return c, nil
	} else if err != nil {
		return c, err
	}
	defer file.Close()

	c.old, err = limit.Index.ReadAll(f.Path, file)
	if _, ok := errors.AsType[finding.Finding](err); ok {
		c.Summary, c.tooLargeToDiff = fmt.Sprintf("is larger than the limit of %v", limit.Index), true
		return c, nil
	} else if err != nil {
		return c, err
	}
	old, err := entries(f.Path, c.old)
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		reason, _, _ := strings.Cut(fault.Message, "; ") // the cure is not to mend it by hand
		c.Summary = fmt.Sprintf("is not JSON that can be read (line %d: %s)", max(fault.Line, 1), reason)
		c.tooLargeToDiff = fault.Code == string(finding.TooLarge)
		return c, nil
	}
	want, err := entries(f.Path, c.want)
	if err != nil {
		c.Summary, c.tooLargeToDiff = "is stale", true
		return c, nil // the new file is past what can be read back, which is no reason not to say so
	}
	c.compareEntries(old, want)
	return c, nil
}

// An entry is a recipe or a project in an output.
type entry struct {
	name string
	sum  uint64 // of its content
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

// entries returns those of data, the content of one of the two outputs.
func entries(path string, data []byte) ([]entry, error) {
	key, id := "recipes", "slug"
	if filepath.Base(path) == layout.Projects {
		key, id = "projects", "project"
	}
	list, err := document.ParseList(path, data, key)
	if err != nil {
		return nil, err
	}
	var all []entry
	for _, chunk := range list.Chunks() {
		for i := range chunk {
			if name := chunk[i].Get(id); name != nil {
				all = append(all, entry{strings.Clone(name.Text), sum(&chunk[i])})
			}
		}
	}
	return all, nil
}

func (c *Change) compareEntries(old, want []entry) {
	var added, removed, changed []string
	before := make(map[string]uint64, len(old))
	for _, e := range old {
		before[e.name] = e.sum
	}
	for _, e := range want {
		if sum, ok := before[e.name]; !ok {
			added = append(added, e.name)
		} else if sum != e.sum {
			changed = append(changed, e.name)
		}
		delete(before, e.name)
	}
	for _, e := range old {
		if _, ok := before[e.name]; ok {
			removed = append(removed, e.name)
			delete(before, e.name)
		}
	}

	var parts []string
	for _, group := range []struct {
		verb  string
		names []string
	}{{"added", added}, {"removed", removed}, {"changed", changed}} {
		if len(group.names) > 0 {
			parts = append(parts, group.verb+": "+List(group.names))
		}
	}
	if parts == nil {
		parts = []string{"the same entries, but their order, the formatting, the encoding or the header differs"}
	}
	c.Summary = "is stale (" + strings.Join(parts, "; ") + ")"
	c.tooLargeToDiff = len(added)+len(removed)+len(changed) > MaxDiffLines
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
