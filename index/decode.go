package index

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/limit"
)

// Decode reads the content of a recipes.json of version v1.
//
// Version 1 grows by optional fields, so Decode ignores those that it does not
// know, and applies no schema. It refuses any other version by name.
func Decode(data []byte) (*Index, error) {
	if err := limit.Index.Check(layout.Recipes, int64(len(data))); err != nil {
		return nil, err
	}
	f, err := document.ParseJSON(layout.Recipes, data, document.MaxIndexDepth)
	if err != nil {
		return nil, err
	}
	var log finding.Log
	if checkFrame(f, &log); log.Failed() {
		return nil, log.Findings[0]
	}
	var index Index
	if err := f.Root.Decode(&index); err != nil {
		return nil, fmt.Errorf("%s: %w", layout.Recipes, err)
	}
	return &index, nil
}

// checkFrame logs what keeps f from being a v1 index at all, the version first.
func checkFrame(f *document.File, log *finding.Log) {
	o, ok := f.Fields(log)
	if !ok {
		return
	}
	o.Require("index", `"v1"`)
	if v := o.Object.Get("index"); v != nil && v.Text != contract.Version {
		o.Errorf(v, finding.BadVersion, "the index is of version %s, and only %q can be read", v.Describe(), contract.Version)
	}
	o.Require("recipes", "[]")
	if recipes := o.Get("recipes", document.Array); recipes != nil {
		for i := range recipes.Items {
			entry := o.Within(&recipes.Items[i])
			entry.Require("slug", `"project-123"`)
			entry.Require("layer", "1")
		}
	}
}
