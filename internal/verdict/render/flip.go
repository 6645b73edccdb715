package render

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/verdict/compare"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
)

// A flip sets a run beside an earlier one, if there is any.
type flip struct {
	HasBefore bool
	Rows      [][3]string // a name, and its value before and after
	Output    string      // as a diff, or else the end of the later run's
}

var factNames = []string{"Verdict", "Date", "Exit code", "Image", "Digest", "Runtime", "Result"}

// facts returns the values for [factNames].
func facts(o runner.Outcome) []string {
	values := make([]string, len(factNames))
	values[0] = string(o.Verdict)
	if s := o.Snapshot; s != nil {
		copy(values[1:], []string{s.CapturedAt, fmt.Sprint(s.ExitCode), s.ImageTag, s.ImageDigest})
	}
	if o.Report != nil {
		copy(values[5:], []string{o.Report.Runtime, o.Report.OwnResult()})
	}
	return values
}

func newFlip(before, after runner.Outcome) flip {
	f := flip{HasBefore: before.Verdict != "", Output: strings.Join(finding.LastLines(after.Said()), "\n")}
	old, now := facts(before), facts(after)
	for i, name := range factNames {
		if old[i]+now[i] != "" {
			f.Rows = append(f.Rows, [3]string{name, finding.Cut(old[i], 300), finding.Cut(now[i], 300)})
		}
	}
	if f.HasBefore {
		const mostCompared, mostShown, header = 1 << 20, 4000, 3
		end := func(o runner.Outcome) []byte {
			said := o.Said()
			if said != "" && !strings.HasSuffix(said, "\n") {
				said += "\n"
			}
			return []byte(said[max(len(said)-mostCompared, 0):])
		}
		parts := strings.SplitN(string(diff.Diff("", end(before), "", end(after))), "\n", header+1)
		f.Output = finding.Cut(strings.TrimSuffix(parts[len(parts)-1], "\n"), mostShown)
	}
	return f
}

// Comparison returns the result of comparing a branch with the original, as Markdown.
func Comparison(slug string, result compare.Result, want contract.Verdict) string {
	return execute("compare.md", struct {
		compare.Result
		Slug string
		Want contract.Verdict
	}{result, slug, want})
}
