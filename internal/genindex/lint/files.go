package lint

import (
	"bytes"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
)

func missingFile(r *subject) {
	if r.Preview != nil || r.HasGuests() {
		return
	}
	need := func(name, cure string) {
		if !r.dir.Has(name) {
			r.log.Add(finding.At(r.Dir).Errorf(finding.MissingFile, "a layer %d recipe needs %s", r.Layer, name).
				WithCure("%s", cure))
		} else if f := r.text(name); f != nil && len(bytes.TrimSpace(f.Text())) == 0 {
			r.log.Add(finding.At(r.dir.Join(name)).Errorf(finding.MissingFile, "the file is empty").
				WithCure("%s", cure))
		}
	}
	if r.lacksPreview() {
		need(layout.Preview, `write one with "repository" and "commit"`)
		return
	} else if r.Layer >= 2 {
		need(layout.Dockerfile, catalogue.DockerfileCure(r.Recipe))
	}
	if r.Layer == 3 {
		need(layout.Trace, "put the URL of the recording in it")
	}
}

// lacksPreview reports whether the recipe is in a layer of previews, and is neither one nor a replay.
func (r *subject) lacksPreview() bool {
	return r.Layer == 3 && r.Files.Layer.Has(layout.Domain) && !r.dir.Has(layout.Dockerfile) && !r.HasGuests()
}

func deadURL(r *subject) {
	if r.plan.IsPublished(r.Recipe) && !r.lacksPreview() {
		r.plan.CheckURLs(r.Recipe, r.log)
	}
}

func deadReference(r *subject) { r.plan.CheckPages(r.Recipe, r.log) }

func metaTag(r *subject) {
	name := r.pageName()
	page := r.text(name)
	if page == nil || r.Preview != nil || name == layout.PageSource && !webpage.IsWhole(page.Text()) {
		return
	}
	if webpage.HeadHasMeta(page.Text(), contract.MetaName, contract.Version) {
		return
	}
	at := finding.At(r.dir.Join(name))
	if offset := bytes.Index(page.Text(), []byte(contract.MetaName)); offset >= 0 {
		at = page.AtOffset(offset)
	}
	r.log.Add(at.Errorf(finding.MetaTag,
		"the head has no <meta name=%q content=%q>", contract.MetaName, contract.Version).
		WithCure("put it there"))
}

func checkDockerfile(r *subject) {
	f := r.text(layout.Dockerfile)
	if f == nil {
		return
	}
	parsed := dockerfile.Parse(f.Text())
	at := func(line int) finding.Place {
		return finding.Place{Path: f.Path, Line: line, Column: 1}
	}
	for _, base := range parsed.Bases {
		if !base.Pinned {
			r.log.Add(at(base.Line).Warnf(finding.UnpinnedBase,
				"%s changes over time, and the verdict with it", finding.Quote(base.Image)).
				WithCure("give it a version tag or a digest"))
		}
	}
	// In layer 1, a Dockerfile can only be a way to build the page.
	if parsed.CommandlessLine > 0 && r.Layer > 1 {
		r.log.Add(at(parsed.CommandlessLine).Warnf(finding.NoCommand,
			"the last stage has no CMD or ENTRYPOINT, so its base's command runs").
			WithCure("add one that shows the bug"))
	}
}
