package pipeline

import (
	"cmp"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
	"github.com/vivarium-tools/genindex/internal/genindex/validate"
)

// Lint reports all that generating, validating and staging would, and what makes
// a valid index false. If args name recipes, it reports on those only.
func Lint(w *settings.Workspace, args []string) (Result, error) {
	_, urlsErr := w.URLs()
	if err := cmp.Or(w.NeedTree(), urlsErr); err != nil {
		return Result{}, err
	}
	var linter lint.Linter
	batch := validate.Batch{Workspace: w, Whole: &catalogue.Options{Site: true, Visit: linter.Visit}}
	if err := batch.Add(w.Root); err != nil {
		return Result{}, err
	}
	report := batch.Check()
	c := report.Catalogue
	if c == nil {
		return Result{}, report.Err
	}
	chosen, err := c.Select(args)
	if err != nil {
		return Result{}, err
	}
	linter.Finish(c)

	findings, err := c.FindingsOf(chosen), c.FirstErr(chosen)
	if len(args) == 0 {
		findings, err = finding.Sort(append(c.AllFindings(), report.Findings...)), cmp.Or(report.Err, err)
	}
	if err != nil {
		return Result{Findings: findings}, err
	}
	return conclude(findings, w.IsStrict(), "linted "+finding.Count(len(chosen), "recipe")), nil
}
