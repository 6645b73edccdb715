package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
)

// This file decides what the report of a run says, and in what order, whatever its form.

// A kind is a sort of row. Its Class is for a style sheet. The headline has its words for one row, or for several.
type kind struct{ Class, Heading, one, several string }

var (
	fixed       = &kind{"fixed", "No longer reproduces", "may be fixed upstream", "may be fixed upstream"}
	unconfirmed = &kind{
		"unconfirmed", "Unreproduced, but unconfirmed", "is unreproduced, but unconfirmed",
		"are unreproduced, but unconfirmed",
	}
	back       = &kind{string(Unexpected), "Reproduces again", "reproduces again", "reproduce again"}
	drifted    = &kind{string(Drifted), "Not as published", "is not as published", "are not as published"}
	broken     = &kind{string(Broken), "Broken", "is broken", "are broken"}
	noVerdict  = &kind{string(NoVerdict), "No verdict", "has no verdict", "have no verdict"}
	skipped    = &kind{Class: string(Skipped)}
	asExpected = &kind{Class: string(AsExpected)}

	// kinds are all of them, with the worst news first.
	kinds = []*kind{fixed, unconfirmed, back, drifted, broken, noVerdict, skipped, asExpected}
)

func (r *Row) kind() *kind {
	switch {
	case r.Status == Unexpected && r.Unconfirmed:
		return unconfirmed
	case r.Status == Unexpected && r.Expected == contract.Reproduced:
		return fixed
	}
	return kinds[slices.IndexFunc(kinds, func(k *kind) bool { return k.Class == string(r.Status) })]
}

func (k *kind) rank() int { return slices.Index(kinds, k) }

// A view is what every form of a report shows.
type view struct {
	Report          Report
	Headline, Tally string
	Rows            []*Row // those that need attention first
	Groups          []*group
}

func newView(report Report) view {
	v := view{Report: report}
	for i := range report.Rows {
		v.Rows = append(v.Rows, &report.Rows[i])
	}
	slices.SortStableFunc(v.Rows, func(a, b *Row) int { return a.kind().rank() - b.kind().rank() })
	v.Headline = headline(v.Rows, report.Err)
	v.Tally = tally(v.Rows)
	v.Groups = groupsOf(v.Rows)
	return v
}

// Passed returns the rows that have not failed.
func (v view) Passed() []*Row {
	return slices.DeleteFunc(slices.Clone(v.Rows), func(r *Row) bool { return r.Status.Failed() })
}

func countOf(rows []*Row, counts func(*Row) bool) (n int) {
	for _, r := range rows {
		if counts(r) {
			n++
		}
	}
	return n
}

func headline(rows []*Row, err error) string {
	var news []string
	for _, k := range kinds {
		n := countOf(rows, func(r *Row) bool { return r.kind() == k })
		if n == 0 || k.one == "" {
			continue
		}
		subject, predicate := strconv.Itoa(n), k.several
		if len(news) == 0 {
			subject += " of " + finding.Count(len(rows), "recipe")
		}
		if n == 1 {
			predicate = k.one
		}
		news = append(news, subject+" "+predicate)
	}
	switch {
	case len(news) > 0:
		return strings.Join(news, "; ")
	case err != nil:
		return "The run failed: " + finding.FailureOf(err).Cause
	case len(rows) == 0:
		return "No recipe has changed"
	}
	return "All is as expected"
}

func tally(rows []*Row) string {
	total := finding.Count(len(rows), "recipe")
	if len(rows) == 0 {
		return total
	}
	var parts []string
	for _, status := range statuses {
		if n := countOf(rows, func(r *Row) bool { return r.Status == status }); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", status))
		}
	}
	return total + ": " + strings.Join(parts, ", ")
}

// A group is the recipes that have failed for one cause, or one recipe with a warning.
type group struct {
	Kind *kind
	finding.Failure
	Rows []*Row
}

// groupsOf returns the worst news first, and of equal news the largest group.
func groupsOf(rows []*Row) (groups []*group) {
	type cause struct {
		status      Status
		cause, cure string
	}
	byCause := map[cause]*group{}
	for _, r := range rows {
		key := cause{r.Status, r.Cause, r.Cure}
		switch {
		case r.Status.Failed() && byCause[key] != nil:
			byCause[key].Rows = append(byCause[key].Rows, r)
		case r.Status.Failed():
			byCause[key] = &group{r.kind(), r.Failure, []*Row{r}}
			groups = append(groups, byCause[key])
		case r.hasWarning && r.Verdict != nil:
			warned := finding.Failure{Cause: string(*r.Verdict) + ", with a warning"}
			groups = append(groups, &group{r.kind(), warned, []*Row{r}})
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(a.Kind.rank()-b.Kind.rank(), len(b.Rows)-len(a.Rows))
	})
	return groups
}

// IsAlone reports whether the group has one recipe.
func (g *group) IsAlone() bool { return len(g.Rows) == 1 }

// IsMany reports whether it has too many to name in a heading.
func (g *group) IsMany() bool { return len(g.Rows) > 3 }

// Examples returns a few of the rows, whose evidence differs.
func (g *group) Examples() []*Row {
	const most = 5
	isAlike := func(a, b *Row) bool { return a.Flip == nil && b.Flip == nil && slices.Equal(a.Details(), b.Details()) }
	distinct := slices.CompactFunc(slices.Clone(g.Rows), isAlike)
	return distinct[:min(len(distinct), most)]
}

// Details returns the lines that stand below the cause and the cure.
func (r *Row) Details() []string { return slices.Concat(r.Evidence, r.Notes) }

// Summary returns the cause of a failure, and else the verdict with any notes.
func (r *Row) Summary() string {
	switch {
	case r.Status.Failed():
		return r.Cause
	case r.Verdict == nil:
		return r.Message
	case r.Message == "":
		return string(*r.Verdict)
	}
	return string(*r.Verdict) + "; " + r.Message
}

// Screenshot returns where the picture of the row's page is in the directory of the reports, or "".
func (r *Row) Screenshot() string { return r.evidence.screenshot }
