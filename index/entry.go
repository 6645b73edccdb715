package index

import (
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/recipe"
)

// members are those of a JSON object, in the order in which they are written.
type members []document.Value

func (m *members) add(v document.Value) { *m = append(*m, v) }

// text adds a string, unless it is empty.
func (m *members) text(key, s string) {
	if s != "" {
		m.add(document.Str(key, s))
	}
}

func (m members) object() document.Value { return document.Value{Kind: document.Object, Items: m} }

// entry returns r as the index has it.
func entry(r *recipe.Recipe, site address.Site) document.Value {
	m := make(members, 0, 15) // the usual entry fits
	m.text("slug", r.Slug)
	m.add(document.Int("layer", int64(r.Layer)))
	m.text("project", r.Project)
	m.add(document.Int("issue", r.Issue))
	if p := r.Preview; p != nil {
		if p.Pull > 0 {
			m.add(document.Int("pull", p.Pull))
			m.text("pull_url", p.PullURL())
		}
		m.text("commit", p.Commit)
		m.text("commit_url", p.CommitURL())
		m.text("title", r.Title)
		m.text("preview_url", p.URL(r.Slug))
	} else {
		m.text("title", r.Title)
		m.text("page_url", site.Pages+r.PageDir())
	}
	m.text("source_url", site.SourceOf(r.Dir))

	m.text("language", r.Language)
	tags := make(members, 0, len(r.Tags))
	for _, tag := range r.Tags {
		tags.text("", tag)
	}
	m.add(document.List("tags", tags))
	m.text("symptom", r.Symptom)
	m.text("severity", r.Severity)
	m.text("expected_verdict", r.ExpectedVerdict)
	m.text("expected_runtime", r.ExpectedRuntime)
	if r.PathA {
		m.add(document.Value{Kind: document.Bool, Key: "path_a", Text: "true"})
	}

	if r.HasPage() && r.Japanese {
		m.text("page_url_ja", site.Pages+layout.Translations+r.PageDir())
	}
	if r.HasPage() && r.Layer > 1 {
		m.text("verdict_url", site.Pages+r.PageDir()+layout.Snapshot)
	}
	if f := r.Files.Roundtrip; f != nil {
		m.add(document.Value{Kind: document.Object, Key: "roundtrip", Items: f.Root.Items})
	}
	return m.object()
}
