package schema

import (
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

func snapshotRules(f *document.File, violations []Violation, log *finding.Log) []Violation {
	// A tree's own schema may be old enough to accept the old names.
	if !contract.ReportOldVerdict(f, f.Root.Get("verdict"), log) {
		return violations
	}
	return slices.DeleteFunc(violations, func(v Violation) bool { return slices.Equal(v.Path, []string{"verdict"}) })
}

func manifestRules(f *document.File, violations []Violation, log *finding.Log) []Violation {
	if layer := layerOf(&f.Root); layer != "" && !reportLayerTables(f, layer, log) {
		return violations
	}
	// The branches of the oneOf would only repeat what was said of the layer or its tables.
	rest := slices.DeleteFunc(slices.Clone(violations), func(v Violation) bool {
		return v.Keyword == "oneOf" && len(v.Path) == 0
	})
	if len(rest) == 0 && layerOf(&f.Root) == "" {
		return violations
	}
	return rest
}

// reportLayerTables logs one sentence unless the manifest has just its layer's table.
func reportLayerTables(f *document.File, layer string, log *finding.Log) bool {
	want := "layer" + layer
	at := f.At(f.Root.Get("layer"))
	var others []string
	for _, key := range []string{"layer3", "layer2", "layer1"} {
		if table := f.Root.Get(key); table != nil && key != want {
			at = f.AtKey(table)
			others = slices.Insert(others, 0, "["+key+"]")
		}
	}
	found := finding.Join(others, "and")
	switch {
	case f.Root.Get(want) == nil && others == nil:
		log.Add(at.Errorf(finding.LayerTable, "layer = %s needs a [%s] table", layer, want).WithCure("add it"))
	case f.Root.Get(want) == nil:
		log.Add(at.Errorf(finding.LayerTable, "layer = %s needs a [%s] table, found %s", layer, want, found).
			WithCure("change the layer or the table"))
	case others != nil:
		log.Add(at.Errorf(finding.LayerTable, "layer = %s takes only the [%s] table", layer, want).
			WithCure("remove %s", found))
	default:
		return false
	}
	return true
}

// layerOf returns an object's "layer" if it is 1, 2 or 3, else "".
func layerOf(object *document.Value) string {
	if v := object.Get("layer"); v.Is(document.Number) && slices.Contains([]string{"1", "2", "3"}, v.Text) {
		return v.Text
	}
	return ""
}
