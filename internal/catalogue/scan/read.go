package scan

import (
	"errors"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/markdown"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/slug"
)

// read fills in r if its directory is a recipe, and returns its source, or nil if
// there is none to be had. It goes on after an error, to find the others.
func (r *Recipe) read(overrides map[string]string) *Source {
	dir, err := r.Layer.Listing.OpenDir(r.Slug)
	if !r.log.OK(err) || dir == nil {
		if r.Err() != nil { // a directory that cannot be listed is taken for a recipe
			r.found, r.Dir, r.Title = true, r.Layer.Listing.Join(r.Slug), r.Slug
			r.readSlug(overrides, false)
		}
		return nil
	}
	r.reportMisnamed(dir)
	r.found = IsRecipe(dir)
	if !r.found {
		r.log.Add(finding.At(dir.Path).Warnf(finding.NotARecipe,
			"skipped: it has no README.md, recipe.json or preview.json; remove it if it is a leftover"))
		return nil
	}
	r.Dir, r.RealDir = dir.Path, dir.Real
	source := &Source{Recipe: r, Listing: dir, Readme: findReadme(dir), TitleAt: finding.At(dir.Path)}
	source.readFiles(overrides)
	return source
}

func (r *Source) readFiles(overrides map[string]string) {
	dir := r.Listing
	r.readSlug(overrides, dir.Has(layout.Preview))
	r.readMetadata()
	if dir.Has(layout.Roundtrip) {
		r.readRoundtrip()
	}
	if dir.Has(layout.Preview) {
		r.readPreview()
	}
	r.Japanese = dir.Has(layout.Japanese) && r.log.OK(dir.CheckFile(layout.Japanese))
	if r.Title == "" {
		r.readTitle()
	}
	r.log.Abridge()
}

// IsRecipe reports whether a directory of a layer has what makes it a recipe.
func IsRecipe(dir *tree.Dir) bool {
	return dir.Has(layout.Metadata) || dir.Has(layout.Preview) || findReadme(dir) != ""
}

// findReadme returns the name of the README in dir, in any letter case, or "".
func findReadme(dir *tree.Dir) string {
	if dir.Has(layout.Readme) {
		return layout.Readme
	}
	for _, e := range dir.Entries {
		if strings.EqualFold(e.Name(), layout.Readme) {
			return e.Name()
		}
	}
	return ""
}

func (r *Recipe) readSlug(overrides map[string]string, isPreview bool) {
	s, err := slug.Parse(r.Slug, overrides)
	r.Project, r.Issue, r.Path = s.Project, s.Issue, s.Path
	tooLarge := errors.Is(err, slug.ErrIssueTooLarge)
	switch {
	case tooLarge && !isPreview: // a preview's issue is not its slug's
		r.log.Add(finding.At(r.Dir).Errorf(finding.IssueTooLarge, "%v; rename the directory, or give it an override", err))
	case err != nil && !tooLarge:
		r.log.Add(finding.At(r.Dir).Errorf(finding.BadSlug, "%v", err))
	}
}

func (r *Source) readTitle() {
	r.Title = r.Slug
	if r.Readme == "" {
		r.log.Add(finding.At(r.Dir).Warnf(finding.NoTitle,
			`no README.md, so the slug is the title; add one, or a "title" in recipe.json`))
		return
	}
	f, err := r.Listing.Open(r.Readme)
	if !r.log.OK(err) {
		return
	}
	defer f.Close()
	if title, err := markdown.ReadTitle(r.Listing.Join(r.Readme), f); r.log.OK(err) {
		r.Title, r.TitleAt, r.SectionTitleWarning = title.Text, title.Place, title.SectionWarning
		if title.Doubt != nil {
			r.log.Add(*title.Doubt)
		}
	}
}

// reportMisnamed warns of files that would be read but for their letter case.
func (r *Recipe) reportMisnamed(dir *tree.Dir) {
	for _, e := range dir.Entries {
		for _, name := range []string{layout.Metadata, layout.Roundtrip, layout.Preview, layout.Japanese} {
			if len(e.Name()) == len(name) && e.Name() != name && strings.EqualFold(e.Name(), name) {
				r.log.Add(finding.At(dir.Join(e.Name())).Warnf(finding.MisnamedFile, "not read; rename it to %s", name))
			}
		}
	}
}

// readObject reads the JSON object in the file called name.
func readObject(dir *tree.Dir, name string, log *finding.Log) (document.Fields, bool) {
	data, err := dir.ReadFile(name, document.MaxFile)
	if !log.OK(err) {
		return document.Fields{}, false
	}
	f, err := document.ParseJSON(dir.Join(name), data)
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
