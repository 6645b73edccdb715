package recipe

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// readRoundtrip reads roundtrip.json. Its shape is free beyond the five keys
// checked here, so that it can grow without a new version of the index.
func (r *reader) readRoundtrip() {
	o, ok := r.readObject(r.Files.Dir, layout.Roundtrip)
	if !ok {
		return
	}
	checkVersion(o)
	require := func(key, example string) *document.Value {
		o.Require(key, example)
		return o.Get(key, document.String)
	}
	if v := require("slug", `"`+r.Slug+`"`); v != nil && v.Text != r.Slug {
		o.Errorf(v, finding.SlugMismatch, `"slug" must be the directory's name, %q, found %s`, r.Slug, v.Describe())
	}
	require("upstream_issue", `"https://example.com/issues/1"`)
	require("status", `"draft"`)
	require("updated_at", `"2026-01-31T12:00:00Z"`)
	o.Object.Walk(func(v *document.Value) {
		if o.File.Rounded(v) {
			o.Log.Add(o.File.At(v).Warnf(finding.RoundedNumber,
				"this number becomes %s in the index, as in JavaScript", v.Text).
				WithCure("write it as a string to keep every digit"))
		}
	})
	r.Files.Roundtrip = o.File
	r.Roundtrip = o.File.Text()
}
