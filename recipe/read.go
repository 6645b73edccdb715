package recipe

import (
	"errors"
	"strings"

	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/readme"
	"github.com/vivarium-tools/genindex/internal/tree"
	"github.com/vivarium-tools/genindex/slug"
)

// A candidate is an entry of a layer directory, and what reading it has shown.
type candidate struct {
	layer *layer
	name  string

	isRecipe bool
	pending  bool
	log      finding.Log
}

// read fills in r if c is a recipe. It goes on after an error, to find the others.
func (c *candidate) read(r *Recipe, overrides map[string]string) {
	dir, err := c.layer.dir.OpenDir(c.name)
	if !c.log.OK(err) || dir == nil {
		return
	}
	c.reportMisnamed(dir)
	readmeName := readme.Find(dir)
	if readmeName == "" && !dir.Has(layout.Metadata) && !dir.Has(layout.Preview) {
		c.log.Add(finding.At(dir.Path).Warnf(finding.NotARecipe,
			"skipped: it has no README.md, recipe.json or preview.json; remove it if it is a leftover"))
		return
	}
	c.isRecipe = true
	*r = Recipe{Slug: c.name, Dir: dir.Path, Layer: c.layer.number}

	c.readSlug(r, overrides, dir.Has(layout.Preview))
	c.readMetadata(r, dir)
	if dir.Has(layout.Roundtrip) {
		c.readRoundtrip(r, dir)
	}
	if dir.Has(layout.Preview) {
		c.readPreview(r, dir)
	}
	r.Japanese = dir.Has(layout.Japanese) && c.log.OK(dir.CheckFile(layout.Japanese))
	if r.Title == "" {
		r.Title = c.readTitle(dir, readmeName)
	}
}

func (c *candidate) readSlug(r *Recipe, overrides map[string]string, isPreview bool) {
	s, err := slug.Parse(r.Slug, overrides)
	r.Project, r.Issue, r.Path = s.Project, s.Issue, s.Path
	switch tooLarge := errors.Is(err, slug.ErrIssueTooLarge); {
	case tooLarge && !isPreview: // a preview's issue is not its slug's
		c.log.Add(finding.At(r.Dir).Errorf(finding.IssueTooLarge, "%v; rename the directory, or give it an override", err))
	case err != nil && !tooLarge:
		c.log.Add(finding.At(r.Dir).Errorf(finding.BadSlug, "%v", err))
	}
}

func (c *candidate) readTitle(dir *tree.Dir, name string) string {
	if name == "" {
		c.log.Add(finding.At(dir.Path).Warnf(finding.NoTitle,
			`no README.md, so the slug is the title; add one, or a "title" in recipe.json`))
	} else if title, err := readme.Load(dir, name); c.log.OK(err) {
		return title.Text
	}
	return c.name
}

// reportMisnamed warns of files that would be read but for their letter case.
func (c *candidate) reportMisnamed(dir *tree.Dir) {
	for _, e := range dir.Entries {
		for _, name := range []string{layout.Metadata, layout.Roundtrip, layout.Preview, layout.Japanese} {
			if len(e.Name()) == len(name) && e.Name() != name && strings.EqualFold(e.Name(), name) {
				c.log.Add(finding.At(dir.Join(e.Name())).Warnf(finding.MisnamedFile, "not read; rename it to %s", name))
			}
		}
	}
}

// readObject reads the JSON object in the file called name.
func readObject(dir *tree.Dir, name string, log *finding.Log) (document.Fields, bool) {
	data, err := dir.ReadFile(name, tree.FileLimit)
	if !log.OK(err) {
		return document.Fields{}, false
	}
	f, err := document.ParseJSON(dir.Join(name), data, document.MaxDepth)
	if !log.OK(err) {
		return document.Fields{}, false
	}
	return f.Fields(log)
}

// checkVersion requires schema_version 1.
func checkVersion(o document.Fields) {
	const key = "schema_version"
	o.Require(key, "1")
	if v := o.Get(key, document.Number); v != nil && v.Text != "1" {
		o.Errorf(v, finding.BadVersion, "%q must be 1, found %s; a newer format needs a newer genindex", key, v.Text)
	}
}
