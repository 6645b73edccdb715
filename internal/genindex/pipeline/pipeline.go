// Package pipeline is what genindex's commands do. Each scans the tree, builds,
// encodes and validates the index, and has an ending of its own.
package pipeline

import (
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue/build"
	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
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

// A run is the part of the pipeline that all commands share.
type run struct {
	*settings.Workspace
	*build.Result
	urls     site.URLs
	findings []finding.Finding
}

// start builds the index. The visitor, which may be nil, sees each recipe with its source.
func start(w *settings.Workspace, visit func(*scan.Recipe)) (*run, error) {
	if err := w.NeedTree(); err != nil {
		return nil, err
	}
	urls, err := w.URLs()
	if err != nil {
		return nil, err
	}
	built := build.Run(w.FS, build.Options{Options: w.Scan(), URLs: urls, Visit: visit})
	return &run{Workspace: w, Result: built, urls: urls, findings: w.Adjust(built.Log.Findings)}, built.Log.Err
}

func (r *run) add(findings ...finding.Finding) {
	r.findings = append(r.findings, r.Adjust(findings)...)
}

func (r *run) failed() bool { return finding.Fails(r.findings, r.IsStrict()) }

func (r *run) counts() string {
	return finding.Count(r.RecipeCount, "recipe") + ", " + finding.Count(r.ProjectCount, "project")
}

func (r *run) succeed(format string, args ...any) Result {
	return Result{Findings: finding.Sort(r.findings), Summary: fmt.Sprintf(format, args...)}
}

// fail ends a run whose findings fail it. The outcome follows their count.
func (r *run) fail(outcome string) Result {
	count := map[finding.Severity]int{}
	findings := finding.Sort(r.findings)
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
