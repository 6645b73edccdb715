package run

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/report"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/serve"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// This file opens the pages that do not give a recipe's verdict.

// checkOtherPages holds each of a recipe's other pages to its verdict, under --all-pages.
func (r *recipeRun) checkOtherPages(ctx context.Context) error {
	if !r.opts.AllPages || r.row.Verdict == nil {
		return nil
	}
	if r.recipe.Layer > 1 && r.plan.HasHTML(r.recipe) {
		if err := target.Require(r.plan, r.recipe, layout.Page); err != nil {
			return err
		}
		if err := r.checkPage(ctx, r.recipe.PageDir(), layout.Page); err != nil {
			return err
		}
	}
	if r.recipe.Japanese && r.plan.Has(r.recipe, layout.JapanesePage) {
		return r.checkPage(ctx, layout.Translations+r.recipe.PageDir(), layout.JapanesePage)
	}
	return nil
}

// checkPage opens a directory of the site, whose page is the recipe's file called name.
func (r *recipeRun) checkPage(ctx context.Context, dir, name string) error {
	want, source := *r.row.Verdict, r.recipe.Files.Join(name)
	t := target.PageOf(r.plan, r.recipe)
	t.Expected = want
	t.Page.Dir = dir
	t.Page.IsThorough = true
	t.Page.WantsScreenshot = r.opts.Collector.ScreenshotUnless(want)
	t.Page.Site.Edits = r.trial.Edits()
	if v, ok := r.containerVerdict(); ok && r.recipe.Layer == 2 {
		snapshot, err := v.File()
		if err != nil {
			return err
		}
		t.Page.Site.Added = map[string][]byte{r.recipe.PageDir() + layout.Snapshot: snapshot}
	}

	series := r.runner.Run(ctx, t)
	if series.Claim() == "" {
		r.row.Note("in %s", source)
	}
	r.row.TakeOther(series)
	if claim := series.Claim(); claim != "" && claim != want {
		r.row.Fail(report.Broken, finding.Failure{
			Cause:    fmt.Sprintf("%s gives %s, but the recipe is %s", source, claim, want),
			Cure:     "make that page show the recipe's verdict",
			Evidence: series.PageSays(),
		})
	}
	failForMissing(r.row, series.Run)
	return nil
}

// failForMissing fails a page that has lacked a file of the site.
func failForMissing(row *report.Row, run outcome.Run) {
	for _, missing := range run.Missing {
		row.Fail(report.Broken, missing)
	}
}

// A lonePage is a page of the tree that is no recipe.
type lonePage struct {
	source string // its directory, from the root
	dir    string // its directory on the site
	layer  int
}

// findPages returns those that --page names and that are in the shard, each once.
func (j *job) findPages() (pages []lonePage, err error) {
	for _, arg := range j.opts.Pages {
		p, err := j.findPage(arg)
		if err != nil {
			return nil, err
		}
		if j.opts.Choice.Shard.Has(p.source) && !slices.Contains(pages, p) {
			pages = append(pages, p)
		}
	}
	return pages, nil
}

// findPage finds where the site has the page in a directory that the user has named.
func (j *job) findPage(arg string) (lonePage, error) {
	abs, err := filepath.EvalSymlinks(disk.Abs(j.plan.WorkDir, arg))
	if err != nil {
		return lonePage{}, fmt.Errorf("--page: %w", err)
	}
	p := lonePage{source: disk.RelSlash(j.plan.Root, abs), layer: 1}
	if l, _ := j.plan.LayerOf(p.source); l != nil {
		p.layer = l.Number
	}
	for _, dir := range j.plan.Dirs {
		for _, f := range dir.Files {
			if below, isPage := strings.CutSuffix(f.Name, layout.Page); isPage && f.Source == p.source+"/"+layout.Page {
				p.dir = dir.Path + below
				return p, nil
			}
		}
	}
	return lonePage{}, fmt.Errorf(
		"--page %s has no %s that the site publishes; name a directory in a recipe, or in a layer's _shared",
		arg, layout.Page)
}

func (j *job) pageTask(p lonePage) report.Task {
	const want = contract.Reproduced
	row := report.Row{Slug: p.source, Dir: p.source, Layer: p.layer, Title: "a page that is no recipe", Expected: want}
	return report.Task{Row: row, Do: func(ctx context.Context, row *report.Row) {
		series := j.runner.Run(ctx, runner.Target{Expected: want, Page: &runner.Page{
			Site: &serve.Site{Plan: j.plan}, Dir: p.dir,
			IsThorough: true, WantsScreenshot: j.opts.Collector.ScreenshotUnless(want),
		}})
		row.Take(series)
		failForMissing(row, series.Run)
	}}
}
