package recipe

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// readPreview reads preview.json. Keys that it does not name belong to other tools.
func (r *reader) readPreview() {
	if !r.Files.Has(layout.Preview) {
		return
	}
	p, dir := new(Preview), r.Files.Dir
	r.Preview = p

	at := finding.At(dir.Join(layout.Preview))
	switch {
	case r.Layer != 3:
		r.log.Add(at.Errorf(finding.PreviewLayer, "a preview belongs in layer 3, not %d", r.Layer).
			WithCure("move the recipe, or remove this file"))
	case !r.Files.Layer.Has(layout.Domain):
		r.log.Add(at.Errorf(finding.NoDomain, "a preview needs %s", r.Files.Layer.Join(layout.Domain)).
			WithCure(`add it, holding {"domain": "<host>"}`))
	default:
		if o, ok := r.readObject(r.Files.Layer.Dir, layout.Domain); ok {
			o.Require("domain", `"previews.example.com"`)
			p.Domain = o.StringThat("domain", address.IsHost, "a host name, without a scheme or a path")
		}
	}

	o, ok := r.readObject(dir, layout.Preview)
	if !ok {
		return
	}
	r.Files.Preview = o.File
	o.Require("repository", `"owner/name"`)
	o.Require("commit", `"<40 hex digits>"`)
	p.Repository = o.StringThat("repository", address.IsRepo, "owner/name")
	p.Source = o.StringThat("source", address.IsRepo, "owner/name")
	p.Commit = o.StringThat("commit", address.IsCommit, "40 lower-case hex digits")
	p.Pull = o.Int("pull", 1)
	r.Issue = o.Int("issue", 0)
}
