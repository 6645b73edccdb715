package catalogue

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// Add applies the tree's policy to findings, and keeps them. One that names no recipe concerns the one that it is in.
func (c *Catalogue) Add(findings ...finding.Finding) {
	for _, f := range c.Adjust(findings) {
		if in := layout.SlugOf(f.Path); f.Recipe == "" && c.BySlug[in] != nil {
			f.Recipe = in
		}
		c.Findings = append(c.Findings, f)
	}
}

// Record adds the findings of a log. Its error becomes r's or, if that is nil, the catalogue's.
func (c *Catalogue) Record(r *recipe.Recipe, log finding.Log) {
	c.Add(log.Findings...)
	firstErr := &c.Err
	if r != nil {
		firstErr = &r.Err
	}
	if *firstErr == nil {
		*firstErr = log.Err
	}
}

// Inspect looks at every recipe, on all cores, and records what each look has logged.
func (c *Catalogue) Inspect(look func(*recipe.Recipe, *finding.Log)) {
	logs := iter.Map(c.Recipes, func(r **recipe.Recipe) (log finding.Log) {
		look(*r, &log)
		log.Abridge()
		return log
	})
	for i, log := range logs {
		c.Record(c.Recipes[i], log)
	}
}

// FindingsOf returns all that concern one of the recipes, sorted.
func (c *Catalogue) FindingsOf(recipes ...*recipe.Recipe) (findings []finding.Finding) {
	wanted := map[string]bool{finding.AllRecipes: true}
	for _, r := range recipes {
		wanted[r.Slug] = true
	}
	for _, f := range c.Findings {
		if wanted[f.Recipe] {
			findings = append(findings, f)
		}
	}
	return finding.Sort(findings)
}

// FirstErr returns the catalogue's own error, or else the first of one of the recipes, or nil.
func (c *Catalogue) FirstErr(recipes []*recipe.Recipe) error {
	if c.Err != nil {
		return c.Err
	}
	for _, r := range recipes {
		if r.Err != nil {
			return r.Err
		}
	}
	return nil
}

// Fault returns the first thing that keeps r from being run or served, or nil.
// A clash is the fault of the recipe that it is reported at.
func (c *Catalogue) Fault(r *recipe.Recipe) error {
	if r.Err != nil {
		return r.Err
	}
	for _, f := range c.FindingsOf(r) {
		belongsToOther := f.Recipe != r.Slug || f.Code == string(finding.DuplicatePage) && f.Path != r.Dir
		if f.Severity == finding.Error && !belongsToOther {
			return f
		}
	}
	return nil
}

// Conclude returns the result of a command that has come to an outcome, whatever it has found.
func (c *Catalogue) Conclude(outcome string) finding.Result {
	return finding.Conclude(slices.Clone(c.Findings), c.IsStrict(), outcome)
}

// DockerfileCure says what to do about a recipe that has no Dockerfile.
func DockerfileCure(r *recipe.Recipe) string {
	if r.Files.Has("Containerfile") {
		return "rename Containerfile to Dockerfile"
	}
	return "write one whose default command shows the bug"
}
