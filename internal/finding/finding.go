// Package finding describes what is wrong with an input, and where.
//
// A finding is a verdict on the input. Any other error means that the tool
// could not do its work, and a [Log] keeps the two apart.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a finding fails a run.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"   // fails the run
	Warning Severity = "warning" // fails a strict run
	Note    Severity = "note"    // never fails a run
)

// A Finding is one problem with one input.
type Finding struct {
	Path     string   `json:"path"`            // slash-separated, relative to the root of the tree
	Line     int      `json:"line,omitzero"`   // from 1; 0 where the whole file or directory is meant
	Column   int      `json:"column,omitzero"` // from 1, in characters; 0 where Line is
	Severity Severity `json:"severity"`
	Code     string   `json:"code"`    // stable; the manual lists them
	Message  string   `json:"message"` // the cause, and then any cure

	Cause string `json:"-"` // what was found
	Cure  string `json:"-"` // what to do about it, or ""

	// Recipe is the slug of the recipe that the finding concerns, or [AllRecipes], or "".
	// What concerns several recipes is recorded once for each, and [Sort] leaves one.
	Recipe string `json:"-"`
	// Key is the one that is missing, for the code missing-key.
	Key string `json:"-"`
	// First says that nothing else matters until this is mended, so that it is listed before all others.
	First bool `json:"-"`
}

// AllRecipes is the Recipe of a finding that leaves every recipe unchecked, as a broken schema does.
const AllRecipes = "*"

// About returns f as a finding that concerns the recipe with the given slug.
func (f Finding) About(slug string) Finding {
	f.Recipe = slug
	return f
}

// WithCure returns f with advice on what to do, which its message then ends with.
func (f Finding) WithCure(format string, args ...any) Finding {
	f.Cure = fmt.Sprintf(format, args...)
	f.Message = Failure{Cause: f.Cause, Cure: f.Cure}.Error()
	return f
}

// Error returns the finding as one line that is safe to print:
//
//	path:line:column: severity: message [code]
func (f Finding) Error() string {
	at := f.Path
	if f.Line > 0 {
		at = fmt.Sprintf("%s:%d:%d", at, f.Line, f.Column)
	}
	return Escape(fmt.Sprintf("%s: %s: %s [%s]", at, f.Severity, f.Message, f.Code))
}

// A Place is a file or directory, and perhaps a position in it.
type Place struct {
	Path         string
	Line, Column int
}

// At returns the place that is the whole file or directory at path.
func At(path string) Place { return Place{Path: path} }

// Errorf returns an error at p.
func (p Place) Errorf(code Code, format string, args ...any) Finding {
	return p.finding(Error, code, fmt.Sprintf(format, args...))
}

// Warnf returns a warning at p.
func (p Place) Warnf(code Code, format string, args ...any) Finding {
	return p.finding(Warning, code, fmt.Sprintf(format, args...))
}

// Notef returns a note at p.
func (p Place) Notef(code Code, format string, args ...any) Finding {
	return p.finding(Note, code, fmt.Sprintf(format, args...))
}

// ErrorOf returns an error at p with the cause and the cure of a failure.
func (p Place) ErrorOf(code Code, f Failure) Finding {
	return p.finding(Error, code, f.Cause).WithCure("%s", f.Cure)
}

// WarningOf is [Place.ErrorOf] for a warning.
func (p Place) WarningOf(code Code, f Failure) Finding {
	return p.finding(Warning, code, f.Cause).WithCure("%s", f.Cure)
}

func (p Place) finding(severity Severity, code Code, cause string) Finding {
	return Finding{
		Path: p.Path, Line: p.Line, Column: p.Column,
		Severity: severity, Code: string(code), Message: cause, Cause: cause,
	}
}

// MaxShown is how many findings of one code are kept for one file.
const MaxShown = 100

// Sort orders findings by path and position, after those that come first, and drops repeats. Of one code in
// one file it keeps the first [MaxShown], the last of which counts the rest.
func Sort(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		if a.First && !b.First {
			return -1
		} else if b.First && !a.First {
			return 1
		}
		if order := cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column); order != 0 {
			return order
		}
		return cmp.Or(
			strings.Compare(string(a.Severity), string(b.Severity)),
			strings.Compare(a.Code, b.Code),
			strings.Compare(a.Message, b.Message),
			strings.Compare(a.Recipe, b.Recipe),
		)
	})
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return a.About("") == b.About("") })
	if len(findings) <= MaxShown {
		return findings
	}
	return abridge(findings)
}

func abridge(sorted []Finding) []Finding {
	type group struct{ path, code string }
	left, shown := map[group]int{}, map[group]int{}
	for _, f := range sorted {
		left[group{f.Path, f.Code}]++
	}
	var kept []Finding
	for _, f := range sorted {
		g := group{f.Path, f.Code}
		left[g]--
		shown[g]++
		if shown[g] == MaxShown && left[g] > 0 {
			f.Message += fmt.Sprintf(" (and %d more of this code in this file)", left[g])
		}
		if shown[g] <= MaxShown {
			kept = append(kept, f)
		}
	}
	return kept
}

// Fails reports whether findings fail a run.
func Fails(findings []Finding, strict bool) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool {
		return f.Severity == Error || strict && f.Severity == Warning
	})
}

// Stdin stands for standard input as the path of a finding.
const Stdin = "<stdin>"
