// Package publish is "verdict publish": it builds and runs the recipes of layer 2, pushes each
// image that gives a verdict, and writes its snapshot.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/distribution/reference"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/choose"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// Options say which recipes to publish, and where their images go.
type Options struct {
	Choice       choose.Options
	ChangedSince string // a ref of Git's, or "" to build all recipes
	Collector    report.Collector

	Tags   []string
	Prefix string // "" for the tree's own
	NoPush bool
	Labels []string // each is KEY=VALUE, and wins over our own
}

// A job is a publication that is under way.
type job struct {
	opts    Options
	plan    *site.Plan
	runner  *runner.Runner
	commit  string          // of the tree, or ""
	changes *choose.Changes // nil unless only what has changed is built
}

// Run returns an error only if nothing was run. What the recipes have come to is in the report.
func Run(ctx context.Context, w *settings.Workspace, r *runner.Runner, opts Options) (report.Report, error) {
	plan, err := site.Load(w, nil)
	if err != nil {
		return report.Report{}, err
	}
	opts.Prefix = cmp.Or(opts.Prefix, target.ImagePrefix(w, plan.URLs))
	if err := opts.check(); err != nil {
		return report.Report{}, err
	}
	result := report.Begin(w.Root)
	j := &job{opts: opts, plan: plan, runner: r, commit: result.Commit}
	tasks, err := j.chooseTasks()
	if err != nil {
		return report.Report{}, err
	}
	if err := opts.Collector.Check(); err != nil {
		return report.Report{}, err
	}

	result.Rows = opts.Collector.Collect(ctx, tasks)
	result.Browser, result.Engine = r.Versions()
	result.Err = opts.Choice.CheckWhole(plan, len(tasks))
	if n := result.Failures(); n > 0 && result.Err == nil {
		result.Err = fmt.Errorf("%s could not be published", finding.Count(n, "recipe"))
	}
	return result, nil
}

// check refuses, before anything is built, what could not be pushed.
func (o Options) check() error {
	if len(o.Tags) == 0 {
		return errors.New("publish needs --tag, such as the commit")
	}
	for _, tag := range o.Tags {
		if tag == "" || reference.TagRegexp.FindString(tag) != tag {
			return fmt.Errorf(
				`--tag must be up to 128 letters, digits, "_", "." and "-", and start with neither of the last two; `+
					`found %s`, finding.Quote(tag))
		}
	}
	for _, label := range o.Labels {
		if key, _, hasValue := strings.Cut(label, "="); key == "" || !hasValue {
			return fmt.Errorf("--label must be KEY=VALUE, found %s", finding.Quote(label))
		}
	}
	if strings.Contains(o.Prefix, "@") {
		return errors.New(`the image prefix may not hold "@"; give credentials to the engine's login command`)
	}
	const anySlug = "a" // a slug that is none is its recipe's own fault
	if name, err := reference.ParseNormalizedNamed(o.Prefix + anySlug); err != nil || !reference.IsNameOnly(name) {
		return fmt.Errorf(
			`the image prefix %s does not start the name of an image; `+
				`write one in lower case, as in "registry.example.com/owner/name-"`, finding.Quote(o.Prefix))
	}
	return nil
}

// chooseTasks returns one for each chosen recipe of layer 2. Even one that has not changed needs its snapshot.
func (j *job) chooseTasks() (tasks []report.Task, err error) {
	recipes, err := j.opts.Choice.Recipes(j.plan)
	if err != nil {
		return nil, err
	}
	for _, r := range recipes {
		if r.Layer == 2 {
			tasks = append(tasks, j.recipeTask(r))
		} else if len(j.opts.Choice.Names) > 0 {
			return nil, fmt.Errorf("%s is a layer %d recipe, and publish takes only layer 2", r.Slug, r.Layer)
		}
	}
	if j.opts.ChangedSince != "" {
		changes, err := choose.ChangesSince(j.plan, j.opts.ChangedSince)
		if err != nil {
			return nil, err
		}
		j.changes = &changes
	}
	return tasks, nil
}

// Surprises returns a warning for each verdict that was published, and is not the expected one.
func Surprises(result report.Report) (warnings []finding.Finding) {
	for _, r := range result.Rows {
		if r.Status == report.Unexpected && r.IsTolerated {
			warnings = append(warnings, finding.At(r.Dir+"/"+layout.Metadata).Warnf(finding.SnapshotMismatch,
				"%s is published as %s, but %s was expected", r.Slug, *r.Verdict, r.Expected))
		}
	}
	return warnings
}
