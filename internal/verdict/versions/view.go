package versions

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
)

// This file words an answer, whatever its form.

// A view is what the Markdown and the page show.
type view struct {
	Package, Headline, Class string
	Slug, RecipeURL, Command string
	Failure                  *finding.Failure // why there is no whole answer
	Facts                    []fact
	Method                   []string // sentences on what was tried, and what was not
	Quotes                   []trialView

	// Only the page has these.
	Lines  []lineView
	Trials []trialView
}

// A fact is a sentence, one part of which may stand out.
type fact struct{ Before, Strong, After string }

// A trialView is what is shown of one release's trial.
type trialView struct {
	Version, Result, Class, LogFile string
	Said                            []string
}

type lineView struct {
	Heading  string
	Releases []releaseView
}

type releaseView struct {
	Version, Class, Mark string
	IsTried              bool
}

// How each verdict is shown, and its lack.
var looks = map[contract.Verdict]struct{ words, class, mark string }{
	contract.Reproduced:   {"has the bug", "reproduced", "✗"},
	contract.Unreproduced: {"does not have the bug", "unreproduced", "✓"},
	"":                    {"gave no verdict", "no-verdict", "?"},
}

func newView(a Answer) view {
	h := a.history
	v := view{
		Package: a.packageName, Headline: a.headline(), Class: looks[h.verdicts[h.listing.Newest()]].class,
		Slug: a.Slug, RecipeURL: a.recipeURL, Command: a.Command, Lines: a.lines(),
	}
	if a.Err != nil {
		v.Failure = new(finding.FailureOf(a.Err))
	}
	if h.hasBug(h.pinned) {
		v.Facts = slices.Concat(a.mainFacts(), a.sideLineFacts(), a.rangeFacts())
		v.Method = a.method()
	}
	for _, release := range a.worthQuoting() {
		if quote := a.trialView(release).brief(); len(quote.Said) > 0 {
			v.Quotes = append(v.Quotes, quote)
		}
	}
	for _, release := range slices.Sorted(maps.Keys(a.tried)) {
		v.Trials = append(v.Trials, a.trialView(release))
	}
	return v
}

// newest returns the words for the last release that was looked at, which a bound may keep from being the newest.
func (a Answer) newest() string {
	if listing := a.history.listing; !listing.Releases[listing.Newest()].IsNewest {
		return "the last release within the bounds, " + a.Latest + ","
	}
	return "the newest release, " + a.Latest + ","
}

func (a Answer) headline() string {
	h := a.history
	_, isNewestTried := a.tried[h.listing.Newest()]
	ofNewest := a.newest() + " " + looks[h.verdicts[h.listing.Newest()]].words
	fix, hasFix := h.lastFix()
	isFixLast := hasFix && fix == h.changes[len(h.changes)-1]
	switch {
	case !h.hasBug(h.pinned) || !isNewestTried:
		return "no answer"
	case h.isOfSideLine && a.Err == nil:
		return "only the side line of " + a.Pinned + " has the bug"
	case isFixLast && a.Err == nil:
		return "fixed " + h.when(fix)
	case isFixLast && h.verdicts[h.listing.Newest()] == "":
		return "fixed " + h.when(fix) + "; " + ofNewest
	}
	return ofNewest
}

// when says where a change is, as exactly as that is known.
func (h history) when(c change) string {
	if c.isExact {
		return "in " + h.version(c.to)
	}
	return "after " + h.version(c.from) + ", and at the latest in " + h.version(c.to)
}

// firstWithVerdict returns the oldest release that the answer is about and that has a verdict.
func (h history) firstWithVerdict() int {
	return h.path[slices.IndexFunc(h.path, func(release int) bool { return h.verdicts[release] != "" })]
}

func (a Answer) mainFacts() (facts []fact) {
	h := a.history
	if h.isOfSideLine {
		tip := h.version(h.path[len(h.path)-1])
		facts = append(facts, fact{Before: "The main line was not seen to have the bug. This answer is about " +
			"the line that leads to " + tip + "."})
	}
	first := h.firstWithVerdict()
	if h.hasBug(first) && first == 0 {
		facts = append(facts, fact{"There since at least ", h.version(first), ", the oldest release that was listed."})
	} else if h.hasBug(first) {
		facts = append(facts, fact{"There since at least ", h.version(first), "; older releases gave no verdict."})
	}
	for i, c := range h.changes {
		verb := "Fixed"
		if c.hasBug && i == 0 {
			verb = "Introduced"
		} else if c.hasBug {
			verb = "Back"
		}
		if c.isExact {
			facts = append(facts, fact{verb + " in ", h.version(c.to), "."})
		} else {
			const why = ". No release between them has given a verdict."
			facts = append(facts, fact{Before: verb + " " + h.when(c) + why})
		}
	}
	return facts
}

func (a Answer) sideLineFacts() []fact {
	h := a.history
	var fixes []string
	for _, fix := range h.sideLineFixes {
		if fix.isExact {
			fixes = append(fixes, h.version(fix.to))
		} else {
			fixes = append(fixes, h.version(fix.to)+" at the latest")
		}
	}
	_, hasMainFix := h.lastFix()
	switch {
	case len(fixes) == 0:
		return nil
	case !hasMainFix:
		return []fact{{"Fixed only on side lines, in ", finding.Join(fixes, "and"), "."}}
	case h.listing.Shape == ByDate:
		return []fact{{"Backported to ", finding.Join(fixes, "and"), "."}}
	}
	return []fact{{"Also fixed in ", finding.Join(fixes, "and"), "."}}
}

func (a Answer) rangeFacts() []fact {
	h := a.history
	facts := []fact{{Before: "Affected: " + contract.JoinRanges(a.Ranges) + "."}}
	if a.IsFixed() {
		facts = append(facts, fact{Before: capitalize(a.newest()) + " does not have the bug."})
	}
	for _, row := range append([]report.Row{a.tried[h.pinned].row}, a.Trials...) {
		if row.Runs.IsFlaky() {
			showed := fmt.Sprintf(": on %s it showed in %d of %d runs.",
				row.Release, row.Runs.Reproduced, row.Runs.Total())
			return append(facts, fact{"The bug is ", "flaky", showed})
		}
	}
	return facts
}

func capitalize(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

func (a Answer) method() []string {
	h := a.history
	sentences := []string{fmt.Sprintf("It was tried on %d of %s.", len(a.tried),
		finding.Count(len(h.listing.Releases), "release"))}
	if len(a.tried) < len(h.listing.Releases) {
		sentences = append(sentences, "Each of the others is presumed to be like its nearest tried relatives.")
	}
	hasNone := func(release int) bool {
		t, isTried := a.tried[release]
		return isTried && t.verdict == "" || h.verdicts[release] == ""
	}
	if ranges := h.listing.ranges(hasNone); len(ranges) > 0 {
		sentences = append(sentences, "No verdict: "+contract.JoinRanges(ranges)+".")
	}
	if h.listing.Shape == Undated {
		sentences = append(sentences, "The source gives no dates, so backports were not looked for.")
	}
	if a.datesDependencies && h.listing.Shape == ByDate {
		sentences = append(sentences,
			"Dependencies were dated: as of a day after each release, and today's for the newest.")
	} else {
		sentences = append(sentences, "Dependencies were not dated.")
	}
	for _, l := range h.listing.LeftOut {
		sentences = append(sentences, "Left out as "+l.Why+": "+abridge(l.Versions)+".")
	}
	return sentences
}

func abridge(versions []string) string {
	const most = 5
	if len(versions) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(versions[:most], ", "), len(versions)-most)
	}
	return strings.Join(versions, ", ")
}

// worthQuoting returns the releases on both sides of each change, and an oldest one that has the bug.
func (a Answer) worthQuoting() (releases []int) {
	h := a.history
	if !h.hasBug(h.pinned) {
		return nil
	}
	if first := h.firstWithVerdict(); h.hasBug(first) {
		releases = append(releases, first)
	}
	for _, c := range h.changes {
		releases = append(releases, c.from, c.to)
	}
	return slices.Compact(releases)
}

func (a Answer) trialView(release int) trialView {
	t := a.tried[release]
	v := trialView{
		Version: a.history.version(release), Result: looks[t.verdict].words, Class: looks[t.verdict].class,
		LogFile: t.row.LogFile(), Said: t.said,
	}
	if t.verdict == "" {
		v.Said = append([]string{t.row.Cause}, t.row.Evidence...)
	}
	return v
}

// brief keeps only the last lines of the output, without one that only repeats the verdict.
func (v trialView) brief() trialView {
	const most = 5
	said := slices.DeleteFunc(slices.Clone(v.Said), func(line string) bool { return line == "verdict="+v.Class })
	v.Said = said[max(len(said)-most, 0):]
	return v
}

// lines returns the main line, and then the side lines from the oldest to the newest.
func (a Answer) lines() (lines []lineView) {
	h := a.history
	sideLines := slices.Clone(h.listing.Lines[1:])
	slices.Reverse(sideLines)
	for _, line := range slices.Concat(h.listing.Lines[:1], sideLines) {
		v := lineView{Heading: "The main line"}
		if line.Base != noRelease {
			v.Heading = "From " + h.version(line.Base)
		}
		for _, release := range line.Members {
			t, isTried := a.tried[release]
			look := looks[h.verdicts[release]]
			if isTried {
				look = looks[t.verdict]
			}
			v.Releases = append(v.Releases, releaseView{h.version(release), look.class, look.mark, isTried})
		}
		lines = append(lines, v)
	}
	return lines
}
