package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// This file decides what the report of a run says, and in what order, whatever its form.

// A kind is a sort of result, with the words for one of them and for several.
type kind struct{ Class, Heading, one, several string }

// kinds are all of them, with the worst news first.
var kinds = []kind{
	{"fixed", "No longer reproduces", "may be fixed upstream", "may be fixed upstream"},
	{"unconfirmed", "Unreproduced, but unconfirmed", "is unreproduced, but unconfirmed",
		"are unreproduced, but unconfirmed"},
	{string(suite.Unexpected), "Reproduces again", "reproduces again", "reproduce again"},
	{string(suite.Drifted), "Not as published", "is not as published", "are not as published"},
	{string(suite.Broken), "Broken", "is broken", "are broken"},
	{string(suite.NoVerdict), "No verdict", "has no verdict", "have no verdict"},
	{Class: string(suite.Skipped)},
	{Class: string(suite.AsExpected)},
}

// rankOf returns where a result's kind is in [kinds].
func rankOf(r suite.Result) int {
	class := string(r.Status)
	if r.Status == suite.Unexpected && r.Unconfirmed {
		class = "unconfirmed"
	} else if r.Status == suite.Unexpected && r.Expected == contract.Reproduced {
		class = "fixed"
	}
	return slices.IndexFunc(kinds, func(k kind) bool { return k.Class == class })
}

// A group is the recipes that have failed for one cause, or one recipe with a warning.
type group struct {
	Kind kind
	finding.Failure
	Results []suite.Result
}

// Examples returns a few of the results, whose evidence differs.
func (g group) Examples() []suite.Result {
	const most = 5
	isAlike := func(a, b suite.Result) bool { return slices.Equal(a.Details(), b.Details()) && b.After.Verdict == "" }
	distinct := slices.CompactFunc(slices.Clone(g.Results), isAlike)
	return distinct[:min(len(distinct), most)]
}

// A view is what every form of a run's report shows.
type view struct {
	suite.Report    // with the results that need attention first
	Headline, Tally string
	Groups          []*group
}

func newView(report suite.Report) view {
	v := view{Report: report}
	v.Results = slices.SortedStableFunc(slices.Values(report.Results), func(a, b suite.Result) int {
		return rankOf(a) - rankOf(b)
	})
	byKind, byStatus, byCause := make([]int, len(kinds)), map[suite.Status]int{}, map[string]*group{}
	for _, r := range v.Results {
		byKind[rankOf(r)]++
		byStatus[r.Status]++
		key := string(r.Status) + r.Error()
		if !r.Status.Failed() && r.HasWarning {
			key, r.Cause = r.Slug, string(*r.Verdict)+", with a warning"
		} else if !r.Status.Failed() {
			continue
		}
		if byCause[key] == nil {
			byCause[key] = &group{Kind: kinds[rankOf(r)], Failure: r.Failure}
			v.Groups = append(v.Groups, byCause[key])
		}
		byCause[key].Results = append(byCause[key].Results, r)
	}
	slices.SortStableFunc(v.Groups, func(a, b *group) int {
		return cmp.Or(rankOf(a.Results[0])-rankOf(b.Results[0]), len(b.Results)-len(a.Results))
	})
	var parts []string
	for _, status := range suite.Statuses {
		if byStatus[status] > 0 {
			parts = append(parts, fmt.Sprint(byStatus[status], " ", status))
		}
	}
	v.Tally = strings.TrimSuffix(finding.Count(len(v.Results), "recipe")+": "+strings.Join(parts, ", "), ": ")
	v.Headline = headline(report, byKind)
	return v
}

func headline(report suite.Report, byKind []int) string {
	var news []string
	outOf := " of " + finding.Count(len(report.Results), "recipe")
	for i, k := range kinds {
		if verb := k.several; byKind[i] > 0 && verb != "" {
			if byKind[i] == 1 {
				verb = k.one
			}
			news, outOf = append(news, fmt.Sprintf("%d%s %s", byKind[i], outOf, verb)), ""
		}
	}
	switch {
	case news != nil:
		return strings.Join(news, "; ")
	case report.Err != nil:
		return "The run failed: " + finding.FailureOf(report.Err).Cause
	case len(report.Results) == 0:
		return "No recipe has changed"
	}
	return "All is as expected"
}

// summary returns the cause of a failure, and else the verdict with any notes.
func summary(r suite.Result) string {
	if r.Status.Failed() {
		return r.Cause
	} else if r.Verdict == nil {
		return r.Message
	}
	return strings.TrimSuffix(string(*r.Verdict)+"; "+r.Message, "; ")
}

// issueURL returns where a recipe's bug is reported, or "".
func issueURL(r suite.Result) string {
	if address.IsWeb(r.IssueURL) {
		return r.IssueURL
	}
	return address.IssueInTitle(r.Title).URL()
}
