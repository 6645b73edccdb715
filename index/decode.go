package index

import (
	"fmt"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// Decode reads the content of a recipes.json of version v1.
//
// Version 1 grows by optional fields, so Decode ignores those that it does not
// know, and applies no schema. It refuses any other version by name.
func Decode(data []byte) (*Index, error) {
	if err := document.MaxIndex.Check(layout.Recipes, int64(len(data))); err != nil {
		return nil, err
	}
	f, err := schema.OpenIndex(layout.Recipes, data)
	if err != nil {
		return nil, err
	}
	var index Index
	if err := f.Root.Decode(&index); err != nil {
		return nil, fmt.Errorf("%s: %w", layout.Recipes, err)
	}
	return &index, nil
}
