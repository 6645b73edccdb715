package recipe

import (
	"github.com/vivarium-tools/genindex/internal/address"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/tree"
)

// readPreview reads preview.json. Keys that it does not name belong to other tools.
func (c *candidate) readPreview(r *Recipe, dir *tree.Dir) {
	p := new(Preview)
	r.Preview = p

	switch at := finding.At(dir.Join(layout.Preview)); {
	case r.Layer != 3:
		c.log.Add(at.Errorf(finding.PreviewLayer, "a preview belongs in layer 3, not %d; move the recipe, or remove this file", r.Layer))
	case !c.layer.dir.Has(layout.Domain):
		c.log.Add(at.Errorf(finding.NoDomain, `a preview needs %s; add it, holding {"domain": "<host>"}`, c.layer.dir.Join(layout.Domain)))
	default:
		domain, log := c.layer.domain()
		p.Domain = domain
		c.log.Merge(log)
	}

	o, ok := readObject(dir, layout.Preview, &c.log)
	if !ok {
		return
	}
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
