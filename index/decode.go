package index

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/catalogue/layout"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/kind"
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
	list, err := kind.OpenIndex(layout.Recipes, data)
	if err != nil {
		return nil, err
	}
	var index Index
	if err := list.Root.Decode(&index); err != nil {
		return nil, fmt.Errorf("%s: %w", layout.Recipes, err)
	}
	index.Recipes = make([]Entry, list.Len())
	for first, chunk := range list.Chunks() {
		for i := range chunk {
			if err := cmp.Or(kind.CheckEntry(list, &chunk[i]), decodeEntry(&chunk[i], first+i, &index.Recipes[first+i])); err != nil {
				return nil, err
			}
		}
	}
	return &index, nil
}

func decodeEntry(v *document.Value, i int, into *Entry) error {
	err := v.Decode(into)
	if misfit, ok := errors.AsType[*json.SemanticError](err); ok {
		misfit.JSONPointer = jsontext.Pointer("/recipes/"+strconv.Itoa(i)) + misfit.JSONPointer
	}
	if err != nil {
		return fmt.Errorf("%s: %w", layout.Recipes, err)
	}
	return nil
}
