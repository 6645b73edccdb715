package recipe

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

// A reader fills in one recipe. It goes on after an error, to find the others.
type reader struct {
	*Recipe
	tree *Tree
	log  finding.Log
}

// read leaves r.Files.Dir nil if the directory is no recipe.
func (r *reader) read(overrides map[string]string) {
	dir, err := r.Files.Layer.OpenDir(r.Slug)
	r.log.OK(err)
	if r.log.Err != nil {
		dir = &Dir{Path: r.Dir, Real: r.Dir} // one that cannot be listed is taken for a recipe
	} else if dir == nil {
		return
	}
	r.reportMisnamed(dir)
	r.Files.Readme = findReadme(dir)
	r.Files.TitleAt = finding.At(r.Dir)
	if r.Files.Readme == "" && !dir.Has(layout.Metadata) && !dir.Has(layout.Preview) && err == nil {
		r.log.Add(finding.At(r.Dir).Warnf(finding.NotARecipe,
			"skipped: it has no README.md, recipe.json or preview.json").
			WithCure("remove it if it is a leftover"))
		return
	}
	r.Files.Dir = dir
	r.Language = "unknown"
	r.readSlug(overrides)
	if err != nil {
		return
	}
	r.readMetadata()
	r.readRoundtrip()
	r.readPreview()
	r.Japanese = dir.Has(layout.Japanese) && r.log.OK(dir.CheckFile(layout.Japanese))
	if r.Title == "" {
		r.readTitle()
	}
	r.log.Abridge()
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

func (r *reader) readSlug(overrides map[string]string) {
	s, err := slug.Parse(r.Slug, overrides)
	r.Project = s.Project
	r.Issue = s.Issue
	r.Path = s.Path
	tooLarge := errors.Is(err, slug.ErrIssueTooLarge)
	switch {
	case tooLarge && !r.Files.Has(layout.Preview): // a preview's issue is not its slug's
		r.log.Add(finding.At(r.Dir).Errorf(finding.IssueTooLarge, "%v", err).
			WithCure("rename the directory, or give it an override"))
	case err != nil && !tooLarge:
		r.log.Add(finding.At(r.Dir).Errorf(finding.BadSlug, "%v", err))
	}
}

func (r *reader) readTitle() {
	r.Title = r.Slug
	if r.Files.Readme == "" {
		r.log.Add(finding.At(r.Dir).Warnf(finding.NoTitle, "no README.md, so the slug is the title").
			WithCure(`add one, or a "title" in recipe.json`))
		return
	}
	f, err := r.Files.Open(r.Files.Readme)
	if !r.log.OK(err) {
		return
	}
	defer f.Close()
	if title, err := markdown.ReadTitle(r.Files.Join(r.Files.Readme), f); r.log.OK(err) {
		r.Title = title.Text
		r.Files.TitleAt = title.Place
		r.Files.SectionWarning = title.SectionWarning
		if title.Doubt != nil {
			r.log.Add(*title.Doubt)
		}
	}
}

// reportMisnamed warns of files that would be read but for their letter case.
func (r *reader) reportMisnamed(dir *tree.Dir) {
	for _, e := range dir.Entries {
		for _, name := range []string{layout.Metadata, layout.Roundtrip, layout.Preview, layout.Japanese} {
			if len(e.Name()) == len(name) && e.Name() != name && strings.EqualFold(e.Name(), name) {
				r.log.Add(finding.At(dir.Join(e.Name())).Warnf(finding.MisnamedFile, "not read").
					WithCure("rename it to %s", name))
			}
		}
	}
}

// readObject reads the JSON object in the file of dir called name. It returns false if there is none.
func (r *reader) readObject(dir *Dir, name string) (document.Fields, bool) {
	if !dir.Has(name) {
		return document.Fields{}, false
	}
	data, err := dir.ReadFile(name, document.MaxFile)
	var f *Document
	if err == nil {
		f, err = document.ParseJSON(dir.Join(name), data)
	}
	if !r.log.OK(err) {
		return document.Fields{}, false
	}
	return f.Fields(&r.log)
}

// checkVersion requires schema_version 1.
func checkVersion(o document.Fields) {
	const key = "schema_version"
	o.Require(key, "1")
	if v := o.Get(key, document.Number); v != nil && v.Text != "1" {
		o.Log.Add(o.File.At(v).Errorf(finding.BadVersion, "%q must be 1, found %s", key, v.Text).
			WithCure("a newer format needs a newer genindex"))
	}
}
