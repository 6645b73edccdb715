// Package lint finds what makes a valid index false: a dead page, another bug's
// title, a snapshot that says something else.
package lint

import (
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/genindex/validate"
	"github.com/vivarium-tools/genindex/recipe"
)

// Run reports all that generating, validating and staging would, and what the
// rules find. If args name recipes, it reports on those only.
func Run(w *settings.Workspace, args []string) (finding.Result, error) {
	plan, err := site.Load(w, nil)
	if err != nil {
		return finding.Result{}, err
	}
	chosen, err := plan.Select(args)
	if err != nil {
		return finding.Result{}, err
	}
	documents, treeErr := validate.Tree(plan.Catalogue)
	plan.CheckPointers()
	checker := &site.Checker{Plan: plan}
	plan.Inspect(func(r *recipe.Recipe, log *finding.Log) {
		s := newSubject(checker, r, documents, log)
		for _, rule := range recipeRules {
			rule.check(s)
		}
	})
	for _, rule := range treeRules {
		rule.check(plan)
	}
	findings := plan.Findings
	if len(args) > 0 {
		findings = plan.FindingsOf(chosen...)
		treeErr = nil // it is of no recipe
	}
	result := finding.Conclude(findings, w.IsStrict(), "linted "+finding.Count(len(chosen), "recipe"))
	if err := plan.FirstErr(chosen); err != nil {
		return result, err
	}
	return result, treeErr
}
