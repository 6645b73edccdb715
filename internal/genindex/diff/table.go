package diff

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/markdown"
)

// Table returns the changes as Markdown.
func Table(changes []Change) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### Changes to the index\n\n%s.\n", Summary(changes))
	if len(changes) == 0 {
		return b.String()
	}
	b.WriteString("\n| Recipe | Change | Old | New |\n| --- | --- | --- | --- |\n")
	left := 0
	row := func(slug, change, old, now string) {
		if b.Len() > markdown.MaxSummary {
			left++
		} else {
			fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", cell(slug), change, cell(old), cell(now))
		}
	}
	for _, c := range changes {
		switch {
		case c.New == nil:
			row(c.Old.Slug, "removed", c.Old.Title, "")
		case c.Old == nil:
			row(c.New.Slug, "added", "", c.New.Title)
		case c.Moved():
			row(c.New.Slug, "moved", c.Old.Page, c.New.Page)
		}
		for _, f := range c.Fields {
			row(c.New.Slug, "changed "+cell(f.Name), f.Old, f.New)
		}
	}
	if left > 0 {
		fmt.Fprintf(&b, "\nThe table leaves out %s.\n", finding.Count(left, "more row"))
	}
	return b.String()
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
