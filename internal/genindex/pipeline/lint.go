package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/catalogue/publish"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
	"github.com/vivarium-tools/genindex/internal/genindex/validate"
)

// Lint reports all that generating and validating would, and what makes a valid
// index false. If args name recipes, it reports on those only.
func Lint(w *settings.Workspace, args []string) (Result, error) {
	slugs, slugsErr := w.Slugs(args)
	_, urlsErr := w.URLs()
	var linter lint.Linter
	batch := validate.Batch{Workspace: w, Visit: linter.Visit}
	if err := cmp.Or(w.NeedTree(), slugsErr, urlsErr); err != nil {
		return Result{}, err
	}
	if err := batch.Add(w.Root); err != nil {
		return Result{}, err
	}
	report := batch.Check()
	r := &run{Workspace: w, Result: report.Built, findings: report.Findings}
	chosen, err := r.Tree.Select(slugs)
	if err != nil {
		return Result{}, cmp.Or(report.Err, err)
	}
	log := linter.Finish(w, r.Result, chosen)
	publish.Redirects(r.Tree, w.Redirects, &log)
	r.add(log.Findings...)

	count := len(r.Tree.Recipes)
	if len(slugs) > 0 {
		count = len(slices.Compact(slices.Sorted(slices.Values(slugs))))
		r.findings = slices.DeleteFunc(r.findings, func(f finding.Finding) bool { return !concerns(f, slugs) })
	}
	outcome := "linted " + finding.Count(count, "recipe")
	switch {
	case report.Err != nil || log.Err != nil:
		return Result{Findings: finding.Sort(r.findings)}, cmp.Or(report.Err, log.Err)
	case r.failed():
		return r.fail(outcome), nil
	default:
		return r.succeed("%s", outcome), nil
	}
}

// concerns reports whether a finding is about one of the recipes.
func concerns(f finding.Finding, slugs []string) bool {
	return slices.ContainsFunc(slugs, func(slug string) bool {
		// A clash is reported at just one of its two recipes, and a broken schema leaves all unchecked.
		return layout.SlugOf(f.Path) == slug || strings.HasSuffix(f.Path, ".schema.json") ||
			f.Code == string(finding.DuplicatePage) && strings.Contains(f.Message, "/"+slug+";")
	})
}
