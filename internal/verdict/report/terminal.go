package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/vivarium-tools/genindex/internal/finding"
)

// Terminal returns the report for standard output.
func (r Report) Terminal() string {
	v := newView(r)
	headline := finding.Escape(v.Headline) + "\n"
	if len(v.Rows) == 0 {
		return headline
	}
	paragraphs := []string{headline, table(v.Rows)}
	for _, g := range v.Groups {
		paragraphs = append(paragraphs, g.paragraph())
	}
	return strings.Join(append(paragraphs, v.Tally+"\n"), "\n")
}

func table(rows []*Row) string {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "STATUS\tRECIPE\tLAYER\tTIME\tRESULT")
	for _, r := range rows {
		fmt.Fprintf(w, "%s\t%s\t%d\t%v\t%s\n",
			r.Status, finding.Escape(r.Name()), r.Layer, r.Duration(), finding.Escape(r.Summary()))
	}
	_ = w.Flush() // a builder takes anything

	const maxColumns = 160
	var cut strings.Builder
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(&cut, finding.Cut(strings.TrimSuffix(line, "\n"), maxColumns))
	}
	return cut.String()
}

// paragraph returns the recipes and their cause on one line, with the cure and the evidence below it.
func (g *group) paragraph() string {
	const mostNamed = 5
	var names []string
	for _, r := range g.Rows[:min(len(g.Rows), mostNamed)] {
		names = append(names, r.Name())
	}
	if len(g.Rows) > mostNamed {
		names = append(names, "…")
	}
	below, examples := []string{g.Advice()}, g.Examples()
	for _, r := range examples {
		if len(examples) > 1 {
			below = append(below, "In "+r.Name()+":")
		}
		below = append(below, r.Details()...)
		if r.Flip != nil {
			below = append(below, r.Flip.Lines()...)
		}
	}
	return finding.Escape(strings.Join(names, ", ")+": "+g.Cause) + "\n" + finding.Indent(below)
}
