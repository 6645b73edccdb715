// Package pipeline is what genindex's commands do. Each loads the catalogue, and
// has an ending of its own.
package pipeline

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
)

// A Result is the outcome of a command. With an error, it holds the findings of
// any part of the job that could be done.
type Result struct {
	Findings []finding.Finding // sorted, with paths from the root
	Failed   bool
	Summary  string // one line
	Output   []byte // what the command makes for standard output, if anything
}

// load returns the catalogue for a command that needs to have read all of it.
func load(w *settings.Workspace, opts catalogue.Options) (*catalogue.Catalogue, error) {
	c, err := catalogue.Load(w, opts)
	if err != nil {
		return nil, err
	}
	return c, c.FirstErr(c.Recipes)
}

// fails reports whether the catalogue's findings fail a command.
func fails(c *catalogue.Catalogue) bool { return finding.Fails(c.AllFindings(), c.IsStrict()) }

func counts(c *catalogue.Catalogue) string {
	return finding.Count(c.Index.RecipeCount, "recipe") + ", " + finding.Count(c.Index.ProjectCount, "project")
}

func success(c *catalogue.Catalogue, format string, args ...any) Result {
	return Result{Findings: c.AllFindings(), Summary: fmt.Sprintf(format, args...)}
}

// failure is the result of a command that its findings fail. The outcome follows their count.
func failure(findings []finding.Finding, outcome string) Result {
	count := map[finding.Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	var parts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if count[severity] > 0 {
			parts = append(parts, finding.Count(count[severity], string(severity)))
		}
	}
	if count[finding.Error] == 0 {
		parts[0] += " in a strict run"
	}
	return Result{Findings: findings, Failed: true, Summary: strings.Join(parts, ", ") + "; " + outcome}
}

// conclude returns the result of a command that has done its work, whatever it has found.
func conclude(findings []finding.Finding, strict bool, outcome string) Result {
	if finding.Fails(findings, strict) {
		return failure(findings, outcome)
	}
	return Result{Findings: findings, Summary: outcome}
}
