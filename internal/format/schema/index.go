package schema

import (
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// OpenIndex parses an index, and returns what keeps it from being one of version 1
// at all, the version first. It applies no schema.
func OpenIndex(path string, data []byte) (*document.File, error) {
	f, err := document.OfIndex.Parse(path, data)
	if err != nil {
		return nil, err
	}
	var log finding.Log
	if o, ok := f.Fields(&log); ok {
		o.Require("index", `"v1"`)
		if v := o.Object.Get("index"); v != nil && v.Text != contract.Version {
			o.Errorf(v, finding.BadVersion,
				"the index is of version %s, and only %q can be read", v.Describe(), contract.Version)
		}
		o.Require(Entries, "[]")
		for entry := range o.Get(Entries, document.Array).All() {
			if len(log.Findings) == 0 {
				o.Within(entry).Require("slug", `"project-123"`)
				o.Within(entry).Require("layer", "1")
			}
		}
	}
	if len(log.Findings) > 0 {
		return nil, log.Findings[0]
	}
	return f, nil
}

// indexRules are those that the schema does not state.
func indexRules(f *document.File, log *finding.Log) {
	slugs := map[string]*document.Value{}
	for entry := range f.Root.Get(Entries).All() {
		if slug := entry.Get("slug"); slug.Is(document.String) {
			if first := slugs[slug.Text]; first != nil {
				log.Add(f.At(slug).Errorf(finding.DuplicateSlug,
					"the slug %s is also on line %d", slug.Describe(), f.At(first).Line).
					WithCure("keep one entry"))
			} else {
				slugs[slug.Text] = slug
			}
		}
		layer, url := layerOf(entry), entry.Get("verdict_url")
		switch {
		case layer == "1" && url != nil:
			log.Add(f.AtKey(url).Errorf(finding.VerdictURL, "a layer 1 entry has no snapshot").
				WithCure(`remove "verdict_url"`))
		case layer != "" && layer != "1" && url == nil && entry.Get("preview_url") == nil:
			log.Add(f.At(entry).Errorf(finding.VerdictURL, `a layer %s entry needs "verdict_url"`, layer).
				WithCure("add it"))
		}
	}
}
