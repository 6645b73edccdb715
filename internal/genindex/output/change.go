package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"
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
	old, err := items(f.Path, c.old)
	if fault, ok := errors.AsType[finding.Finding](err); ok {
		c.Summary = fmt.Sprintf("is not JSON that can be read (%s at line %d)", fault.Code, max(fault.Line, 1))
		c.tooLargeToDiff = fault.Code == string(finding.TooLarge)
		return c, nil
	}
	want, err := items(f.Path, c.want)
	if err != nil {
		c.Summary, c.tooLargeToDiff = "is stale", true
		return c, nil // the new file is past what can be read back, which is no reason not to say so
	}
	c.summarise(diff.CompareItems(old, want))
	return c, nil
}

// items returns the recipes or the projects in data, the content of one of the two outputs.
func items(path string, data []byte) ([]diff.Item, error) {
	listKey, nameKey := "recipes", "slug"
	if filepath.Base(path) == layout.Projects {
		listKey, nameKey = "projects", "project"
	}
	list, err := document.ParseList(path, data, listKey)
	if err != nil {
		return nil, err
	}
	return diff.Items(list, nameKey), nil
}

func (c *Change) summarise(d diff.Delta) {
	var parts []string
	for _, group := range []struct {
		verb  string
		names []string
	}{{"added", d.Added}, {"removed", d.Removed}, {"changed", d.Changed}} {
		if len(group.names) > 0 {
			parts = append(parts, group.verb+": "+List(group.names))
		}
	}
	if parts == nil {
		parts = []string{"the same entries, but their order, the formatting, the encoding or the header differs"}
	}
	c.Summary = "is stale (" + strings.Join(parts, "; ") + ")"
	c.tooLargeToDiff = len(d.Added)+len(d.Removed)+len(d.Changed) > MaxDiffLines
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
