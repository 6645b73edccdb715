package lint

import (
	"bytes"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/dockerfile"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/webpage"
)

func missingFile(r *recipeFiles) {
	if r.isPreview || r.isFormicarium {
		return
	}
	need := func(name, cure string) {
		text, ok := r.text(name)
		if !r.has(name) {
			r.log.Add(finding.At(r.dir).Errorf(finding.MissingFile, "a layer %d recipe needs %s; %s", r.layer, name, cure))
		} else if ok && len(bytes.TrimSpace(text)) == 0 {
			r.log.Add(finding.At(r.path(name)).Errorf(finding.MissingFile, "the file is empty; %s", cure))
		}
	}
	if r.layer >= 2 {
		need(layout.Dockerfile, "write one whose default command shows the bug")
	}
	if r.layer == 3 {
		need(layout.Trace, "put the URL of the recording in it")
	}
}

func deadURL(r *recipeFiles) {
	if r.isPreview || r.isPending {
		return
	}
	if !r.has(r.pageName()) {
		r.log.Add(finding.At(r.dir).Warnf(finding.DeadURL, "no %s stands behind its page_url, …/%s/; add the page", layout.Page, r.page.Dir()))
	}
	// Layer 2's snapshots are made at deploy time.
	if r.layer == 3 && !r.has(layout.Snapshot) {
		r.log.Add(finding.At(r.dir).Warnf(finding.DeadURL,
			`no %s stands behind its verdict_url; make one with "verdict run --replay --write-snapshots", and commit it`, layout.Snapshot))
	}
}

func metaTag(r *recipeFiles) {
	name := r.pageName()
	page, ok := r.text(name)
	if !ok || r.isPreview || name == layout.PageSource && !webpage.IsWhole(page) {
		return
	}
	if webpage.HeadHasMeta(page, contract.MetaName, contract.Version) {
		return
	}
	at := finding.At(r.path(name))
	if offset := bytes.Index(page, []byte(contract.MetaName)); offset >= 0 {
		at = document.TextFile(at.Path, page).AtOffset(offset)
	}
	r.log.Add(at.Errorf(finding.MetaTag, `the head has no <meta name=%q content=%q>; put it there`, contract.MetaName, contract.Version))
}

func checkDockerfile(r *recipeFiles) {
	text, ok := r.text(layout.Dockerfile)
	if !ok {
		return
	}
	parsed := dockerfile.Parse(text)
	at := func(line int) finding.Place {
		return finding.Place{Path: r.path(layout.Dockerfile), Line: line, Column: 1}
	}
	for _, base := range parsed.Bases {
		if !base.Pinned {
			r.log.Add(at(base.Line).Warnf(finding.UnpinnedBase,
				"%s changes over time, and the verdict with it; give it a version tag or a digest", finding.Quote(base.Image)))
		}
	}
	// In layer 1, a Dockerfile can only be a way to build the page.
	if parsed.CommandlessLine > 0 && r.layer > 1 {
		r.log.Add(at(parsed.CommandlessLine).Warnf(finding.NoCommand,
			"the last stage has no CMD or ENTRYPOINT, so its base's command runs; add one that shows the bug"))
	}
}
