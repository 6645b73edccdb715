package build

import (
	"cmp"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/document"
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

func (m *members) object() document.Value {
	return document.Value{Kind: document.Object, Items: *m}
}

// entry returns r as the index has it, built in m's memory. The one value is
// both validated and written, so what was checked is what is published.
func entry(r *scan.Source, urls site.URLs, m members) document.Value {
	m.text("slug", r.Slug)
	m.add(document.Int("layer", int64(r.Layer.Number)))
	m.text("project", r.Project)
	m.add(document.Int("issue", r.Issue))

	if p := r.Preview; p != nil {
		if p.Pull > 0 {
			m.add(document.Int("pull", p.Pull))
			m.text("pull_url", "https://github.com/"+p.Repository+"/pull/"+strconv.FormatInt(p.Pull, 10))
		}
		m.text("commit", p.Commit)
		m.text("commit_url", "https://github.com/"+cmp.Or(p.Source, p.Repository)+"/commit/"+p.Commit)
		m.text("title", r.Title)
		m.text("preview_url", "https://sign-in."+p.Domain+"/"+r.Slug+"/")
	} else {
		m.text("title", r.Title)
		m.text("page_url", urls.Page(r.Page))
	}
	m.text("source_url", urls.Source(r.Layer.Listing.Path, r.Slug))

	for _, f := range scan.Fields {
		if v := r.Given(f.Key); v != nil {
			m.add(*v)
		} else if f.Default.Kind != document.Null {
			m.add(f.Default)
		}
	}

	if r.Preview == nil && r.Japanese {
		m.text("page_url_ja", urls.Japanese(r.Page))
	}
	if r.Preview == nil && r.Layer.Number > 1 {
		m.text("verdict_url", urls.Snapshot(r.Page))
	}
	if r.Roundtrip != nil {
		m.add(document.Value{Kind: document.Object, Key: "roundtrip", Items: r.Roundtrip.Root.Items})
	}
	return m.object()
}
