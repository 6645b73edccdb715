package versions

import (
	"cmp"
	"embed"
	"maps"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
)

// An Answer says which releases have a recipe's bug. Its JSON is versions.json.
type Answer struct {
	contract.Affected
	Trials []report.Row `json:"trials"` // in order of version

	Command string `json:"-"` // that finds it again
	Err     error  `json:"-"` // why it is not known whether the newest release has the bug
	// NotRecorded is why an answer that was to be recorded could not be written.
	NotRecorded error `json:"-"`

	history                history
	packageName, recipeURL string
	tried                  map[int]tried
	datesDependencies      bool // the Dockerfile asks for the dates
}

// A history is what follows from the results of some releases.
type history struct {
	listing  Listing
	pinned   int
	verdicts []contract.Verdict // tried or presumed
	// path is the releases that the answer is about: the main line or, if that never had the bug, the pinned one's.
	path          []int
	isOfSideLine  bool
	changes       []change // along path
	sideLineFixes []change // in order of version
}

func newHistory(listing Listing, pinned int, results Results) history {
	h := history{listing: listing, pinned: pinned, verdicts: listing.Infer(results), path: listing.Lines[0].Members}
	if !slices.ContainsFunc(h.path, h.hasBug) && h.hasBug(pinned) {
		line, _ := listing.lineOf(pinned)
		h.path = listing.pathTo(line.Tip())
		h.isOfSideLine = true
	}
	h.changes = changesAlong(h.path, h.verdicts)
	for _, line := range listing.Lines[1:] {
		changes := changesAlong(append([]int{line.Base}, line.Members...), h.verdicts)
		fixes := slices.DeleteFunc(changes, func(c change) bool {
			return c.hasBug || slices.Contains(h.path, c.to)
		})
		if len(fixes) > 0 {
			h.sideLineFixes = append(h.sideLineFixes, fixes[len(fixes)-1])
		}
	}
	slices.SortFunc(h.sideLineFixes, func(a, b change) int { return a.to - b.to })
	return h
}

func (h history) hasBug(release int) bool { return h.verdicts[release] == contract.Reproduced }

func (h history) version(release int) string { return h.listing.Releases[release].Version }

// lastFix returns the later one, if the bug was fixed twice.
func (h history) lastFix() (change, bool) {
	for _, c := range slices.Backward(h.changes) {
		if !c.hasBug {
			return c, true
		}
	}
	return change{}, false
}

func (h history) affected(slug string) contract.Affected {
	a := contract.Affected{
		Slug: slug, Pinned: h.version(h.pinned), Latest: h.version(h.listing.Newest()),
		Ranges: h.listing.ranges(h.hasBug),
	}
	if len(h.changes) > 0 && h.changes[0].hasBug && h.changes[0].isExact {
		a.Introduced = new(h.version(h.changes[0].to))
	}
	if fix, ok := h.lastFix(); ok && fix.isExact {
		a.Fixed = new(h.version(fix.to))
	}
	for _, fix := range h.sideLineFixes {
		if fix.isExact {
			a.Backports = append(a.Backports, h.version(fix.to))
		}
	}
	return a
}

// answer concludes an inquiry, which an interrupt may have ended.
func (i *inquiry) answer(interrupt error, datesDependencies bool) Answer {
	h := newHistory(i.listing, i.listing.Find(i.pin.Version), i.results())
	a := Answer{
		Affected: h.affected(i.recipe.Slug), history: h, tried: i.tried, datesDependencies: datesDependencies,
		packageName: cmp.Or(i.source.Package(), i.recipe.Project), recipeURL: i.plan.URLs.SourceOf(i.recipe.Dir),
	}
	for _, release := range slices.Sorted(maps.Keys(i.tried)) {
		a.Trials = append(a.Trials, i.tried[release].row)
	}
	pinned, newest := i.tried[h.pinned], i.tried[i.listing.Newest()]
	switch {
	case interrupt != nil:
		a.Err = interrupt
	case pinned.verdict == "":
		a.Err = pinned.row.Failure
	case pinned.verdict != contract.Reproduced:
		cause := "the pinned version, " + a.Pinned + ", does not reproduce the bug"
		a.Err = finding.Failure{Cause: cause, Cure: "pin one that does", Evidence: pinned.said}
	case newest.verdict == "":
		a.Err = finding.Prefixed("the newest release has no verdict: ", newest.row.Failure)
	}
	return a
}

// IsFixed reports whether there is an answer, and the newest release does not have the bug.
func (a Answer) IsFixed() bool { return a.Err == nil && !a.NewestHasBug() }

//go:embed templates
var templates embed.FS

// Markdown returns the answer as it can be pasted into an issue.
func (a Answer) Markdown() string { return render.Execute(templates, "versions.md", newView(a)) }

// Write writes versions.json and versions.html into dir.
func (a Answer) Write(dir string) error {
	data, err := document.Marshal(a)
	if err != nil {
		return err
	}
	page := render.Execute(templates, "versions.html", newView(a))
	return disk.WriteAndSweep(
		disk.File{Path: filepath.Join(dir, "versions.json"), Data: data},
		disk.File{Path: filepath.Join(dir, "versions.html"), Data: []byte(page)},
	)
}
