package diff

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
)

// Table returns the changes as Markdown.
func Table(changes []Change) string {
	heading := fmt.Sprintf("### Changes to the index\n\n%s.\n", Summary(changes))
	if len(changes) == 0 {
		return heading
	}
	table := markdown.NewTable("Recipe", "Change", "Old", "New")
	for _, c := range changes {
		switch {
		case c.New == nil:
			table.Add(cell(c.Old.Slug), "removed", cell(c.Old.Title), "")
		case c.Old == nil:
			table.Add(cell(c.New.Slug), "added", "", cell(c.New.Title))
		case c.Moved():
			table.Add(cell(c.New.Slug), "moved", cell(c.Old.Page), cell(c.New.Page))
		}
		for _, f := range c.Fields {
			table.Add(cell(c.New.Slug), "changed "+cell(f.Name), cell(f.Old), cell(f.New))
		}
	}
	return heading + "\n" + table.String()
}

func cell(text string) string {
	if short := fmt.Sprintf("%.300s", text); len(short) < len(text) {
		return markdown.Code(short) + "…"
	} else if text == "" {
		return ""
	}
	return markdown.Code(text)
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
	return fmt.Sprintf("%s added, %d removed, %d moved, %d changed", finding.Count(added, "recipe"), removed, moved, changed)
}
