package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

	old     []byte
	missing bool
	vast    bool // no diff of it could be short
}

// Compare reads a stale file and sums up the difference.
func Compare(f File) (Change, error) {
	c := Change{File: f}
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
		c.Summary, c.vast = fmt.Sprintf("is larger than the limit of %v", limit.Index), true
		return c, nil
	} else if err != nil {
		return c, err
	}
	old, err := document.ParseJSON(f.Path, c.old, document.MaxIndexDepth)
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		reason, _, _ := strings.Cut(fault.Message, "; ") // the cure is not to mend it by hand
		c.Summary = fmt.Sprintf("is not JSON that can be read (line %d: %s)", max(fault.Line, 1), reason)
		return c, nil
	}
	want, err := document.ParseJSON(f.Path, f.Want, document.MaxIndexDepth)
	if err != nil {
		return c, err
	}
	list, id := "recipes", "slug"
	if filepath.Base(f.Path) == layout.Projects {
		list, id = "projects", "project"
	}
	c.compareEntries(old.Root.Get(list), want.Root.Get(list), id)
	return c, nil
}

// compareEntries matches the entries of two lists by the key id.
func (c *Change) compareEntries(old, want *document.Value, id string) {
	var added, removed, changed []string
	var order []string
	before := map[string]*document.Value{}
	for i := 0; old != nil && i < len(old.Items); i++ {
		if name := old.Items[i].Get(id); name != nil {
			before[name.Text], order = &old.Items[i], append(order, name.Text)
		}
	}
	var a, b []byte
	for i := range want.Items {
		name := want.Items[i].Get(id).Text
		if entry := before[name]; entry == nil {
			added = append(added, name)
		} else if a, b = entry.Append(a[:0], 0), want.Items[i].Append(b[:0], 0); !bytes.Equal(a, b) {
			changed = append(changed, name)
		}
		delete(before, name)
	}
	for _, name := range order {
		if before[name] != nil {
			removed = append(removed, name)
			delete(before, name)
		}
	}

	var parts []string
	for _, group := range []struct {
		verb  string
		names []string
	}{{"added", added}, {"removed", removed}, {"changed", changed}} {
		if more := len(group.names) - maxNamed; more > 0 {
			parts = append(parts, fmt.Sprintf("%s: %s and %d more", group.verb, strings.Join(group.names[:maxNamed], ", "), more))
		} else if len(group.names) > 0 {
			parts = append(parts, group.verb+": "+strings.Join(group.names, ", "))
		}
	}
	if parts == nil {
		parts = []string{"the same entries, but their order, the formatting, the encoding or the header differs"}
	}
	c.Summary = "is stale (" + strings.Join(parts, "; ") + ")"
	c.vast = len(added)+len(removed)+len(changed) > MaxDiffLines
}
