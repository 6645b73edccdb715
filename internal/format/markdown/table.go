package markdown

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// maxTable is the length at which a table ends, to stay within the 1 MiB of a step's summary on GitHub.
const maxTable = 900 << 10

// A Table takes rows until it is as long as a step's summary may be, and counts the rest.
type Table struct {
	text    strings.Builder
	leftOut int
}

// NewTable returns a table with the given headings.
func NewTable(headings ...string) *Table {
	t := new(Table)
	t.text.WriteString(strings.Replace(row(headings), "|  |", "| |", 1))
	t.text.WriteString(strings.Repeat("| --- ", len(headings)) + "|\n")
	return t
}

// Add adds a row. Its cells are Markdown, as [Code] and [Text] return it.
func (t *Table) Add(cells ...string) {
	if t.text.Len() > maxTable {
		t.leftOut++
	} else {
		t.text.WriteString(row(cells))
	}
}

func (t *Table) String() string {
	if t.leftOut == 0 {
		return t.text.String()
	}
	return fmt.Sprintf("%s\nThe table leaves out %s.\n", &t.text, finding.Count(t.leftOut, "more row"))
}

func row(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
