package diff

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

// Table returns the changes as Markdown.
func Table(changes []Change) string {
	heading := fmt.Sprintf("### Changes to the index\n\n%s.\n", Summary(changes))
	if len(changes) == 0 {
		return heading
	}
	var table strings.Builder
	row := func(cells ...string) { table.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	for _, c := range changes {
		switch {
		case c.New == nil:
			row(cell(c.Old.Slug), "removed", cell(c.Old.Title), "")
		case c.Old == nil:
			row(cell(c.New.Slug), "added", "", cell(c.New.Title))
		case c.Moved():
			row(cell(c.New.Slug), "moved", cell(c.Old.Page), cell(c.New.Page))
		}
		for _, f := range c.Fields {
			row(cell(c.New.Slug), "changed "+cell(f.Name), cell(f.Old), cell(f.New))
		}
	}
	return heading + "\n| Recipe | Change | Old | New |\n| --- | --- | --- | --- |\n" + table.String()
}

func cell(text string) string {
	if text == "" {
		return ""
	}
	return markdown.Code(finding.Cut(text, 300))
}

// Summary counts the changes.
func Summary(changes []Change) string {
	var added, removed, moved, changed int
	for _, c := range changes {
		switch {
		case c.Old == nil:
			added++
		case c.New == nil:
			removed++
		case c.Moved():
			moved++
		default:
			changed++
		}
	}
	return fmt.Sprintf("%s added, %d removed, %d moved, %d changed", finding.Count(added, "recipe"), removed,
		moved, changed)
}
