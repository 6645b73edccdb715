package scan

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// readPreview reads preview.json. Keys that it does not name belong to other tools.
func (r *Source) readPreview() {
	p, dir := new(Preview), r.Listing
	r.Preview = p

	at := finding.At(dir.Join(layout.Preview))
	switch {
	case r.Layer.Number != 3:
		r.log.Add(at.Errorf(finding.PreviewLayer, "a preview belongs in layer 3, not %d; move the recipe, or remove this file", r.Layer.Number))
	case !r.Layer.Listing.Has(layout.Domain):
		r.log.Add(at.Errorf(finding.NoDomain, `a preview needs %s; add it, holding {"domain": "<host>"}`, r.Layer.Listing.Join(layout.Domain)))
	default:
		domain, log := r.Layer.domain()
		p.Domain = domain
		r.log.Merge(log)
	}

	o, ok := readObject(dir, layout.Preview, &r.log)
	if !ok {
		return
	}
	r.PreviewFile = o.File
	o.Require("repository", `"owner/name"`)
	o.Require("commit", `"<40 hex digits>"`)
	p.Repository = o.StringThat("repository", address.IsRepo, "owner/name")
	p.Source = o.StringThat("source", address.IsRepo, "owner/name")
	p.Commit = o.StringThat("commit", address.IsCommit, "40 lower-case hex digits")
	p.Pull = o.Int("pull", 1)
	r.Issue = o.Int("issue", 0)
}

func readDomain(layer *tree.Dir) (domain string, log finding.Log) {
	if o, ok := readObject(layer, layout.Domain, &log); ok {
		o.Require("domain", `"previews.example.com"`)
		domain = o.StringThat("domain", address.IsHost, "a host name, without a scheme or a path")
	}
	return domain, log
}
