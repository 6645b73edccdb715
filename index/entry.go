package index

import (
	"cmp"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/layout"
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

func (m *members) object() document.Value {
	return document.Value{Kind: document.Object, Items: *m}
}

// entry returns r as the index has it, built in m's memory. The one value is
// both validated and written, so what was checked is what is published.
func (s site) entry(r *recipe.Recipe, m *members) (document.Value, error) {
	*m = (*m)[:0]
	m.text("slug", r.Slug)
	m.add(document.Int("layer", int64(r.Layer)))
	m.text("project", r.Project)
	m.add(document.Int("issue", r.Issue))

	var page string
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
		page = s.pageURL("", r)
		m.text("title", r.Title)
		m.text("page_url", page)
	}
	m.text("source_url", s.sourceURL(r))

	m.text("language", r.Language)
	tags := make([]document.Value, len(r.Tags))
	for i, tag := range r.Tags {
		tags[i] = document.Str("", tag)
	}
	m.add(document.Value{Kind: document.Array, Key: "tags", Items: tags})
	m.text("symptom", r.Symptom)
	m.text("severity", r.Severity)
	m.text("expected_verdict", r.ExpectedVerdict)
	m.text("expected_runtime", r.ExpectedRuntime)
	if r.PathA {
		m.add(document.Value{Kind: document.Bool, Key: "path_a", Text: "true"})
	}

	if page != "" && r.Japanese {
		m.text("page_url_ja", s.pageURL("/ja", r))
	}
	if page != "" && r.Layer > 1 {
		m.text("verdict_url", page+"verdict.json")
	}
	if r.Roundtrip != nil {
		f, err := document.ParseJSON(r.Dir+"/"+layout.Roundtrip, r.Roundtrip, document.MaxDepth)
		if err != nil {
			return document.Value{}, err
		}
		f.Root.Key = "roundtrip"
		m.add(f.Root)
	}
	return m.object(), nil
}
