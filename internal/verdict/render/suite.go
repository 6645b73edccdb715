package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// Finished returns the line of a log for a recipe that has just finished.
func Finished(p suite.Progress) string {
	r := p.Finished
	return fmt.Sprintf("[%d/%d] %s: %s in %v: %s", p.Done, p.Total, r.Slug, r.Status, r.Duration(), summary(*r))
}

// Running returns the line of a terminal for what is under way.
func Running(p suite.Progress) string {
	line := fmt.Sprintf("%d of %d done", p.Done, p.Total)
	if len(p.Running) > 0 {
		line += "; running " + strings.Join(p.Running, ", ")
	}
	return line
}

// summary returns a result's message, with its verdict if that does not say it.
func summary(r suite.Result) string {
	if r.Verdict == nil || r.Status == suite.Unexpected {
		return r.Message
	}
	return strings.TrimSuffix(string(*r.Verdict)+"; "+r.Message, "; ")
}

// byAttention returns the results with those that need attention first, and a fix before all.
func byAttention(results []suite.Result) []suite.Result {
	rank := func(r suite.Result) int {
		if r.LooksFixed() {
			return -2
		} else if r.Status == suite.Unexpected && r.Unconfirmed {
			return -1
		}
		return slices.Index(suite.Statuses, r.Status)
	}
	return slices.SortedStableFunc(slices.Values(results), func(a, b suite.Result) int { return rank(a) - rank(b) })
}

// tally counts the results: "3 recipes: 1 unexpected, 2 as-expected".
func tally(results []suite.Result) string {
	count := map[suite.Status]int{}
	for _, r := range results {
		count[r.Status]++
	}
	var parts []string
	for _, status := range suite.Statuses {
		if count[status] > 0 {
			parts = append(parts, fmt.Sprint(count[status], " ", status))
		}
	}
	return strings.TrimSuffix(finding.Count(len(results), "recipe")+": "+strings.Join(parts, ", "), ": ")
}

// A property is a fact about a run as a whole.
type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// properties returns those that a run has.
func properties(r suite.Report) []property {
	all := []property{{"date", r.Date}, {"commit", r.Commit}, {"browser", r.Browser}, {"engine", r.Engine}}
	return slices.DeleteFunc(all, func(p property) bool { return p.Value == "" })
}

// describeSetting says when a run was made, of what, and with what.
func describeSetting(r suite.Report) string {
	var parts []string
	for _, p := range properties(r) {
		parts = append(parts, p.Name+": "+p.Value)
	}
	return strings.Join(parts, "; ")
}

// TextTable returns the results for a terminal or a log.
func TextTable(results []suite.Result) string {
	if len(results) == 0 {
		return ""
	}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STATUS\tRECIPE\tLAYER\tTIME\tRESULT")
	for _, r := range byAttention(results) {
		fmt.Fprintf(table, "%s\t%s\t%d\t%v\t%s\n", r.Status, finding.Escape(r.Slug), r.Layer, r.Duration(), finding.Escape(summary(r)))
	}
	_ = table.Flush() // a builder takes anything
	return b.String() + "\n" + tally(results) + "\n"
}

// MarkdownTable returns the results for a step's summary.
func MarkdownTable(report suite.Report) string {
	results := report.Results
	table := markdown.NewTable("Status", "Recipe", "Layer", "Result")
	for _, r := range byAttention(results) {
		status := string(r.Status)
		if r.Status.Failed() {
			status = "**" + status + "**"
		}
		table.Add(status, markdown.Code(r.Slug), strconv.Itoa(r.Layer), markdown.Code(summary(r)))
	}
	return fmt.Sprintf("### Verdicts\n\n%s.\n\n%s\n%s\n", tally(results), table, markdown.Text(describeSetting(report)))
}
