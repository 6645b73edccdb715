package versions

import (
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// record writes an answer, without its trials, into the recipe.
func (i *inquiry) record(a Answer) error {
	data, err := document.Marshal(contract.AffectedFile{SchemaVersion: 1, Package: a.packageName, Affected: a.Affected})
	if err != nil {
		return err
	}
	// A link of that name is replaced, and not followed: it could lead anywhere.
	path := filepath.Join(i.plan.Root, i.recipe.Files.Real, layout.Affected)
	if err := disk.WriteAndSweep(disk.File{Path: path, Data: data}); err != nil {
		return err
	}
	i.Say("recorded in " + i.plan.Show(path))
	return nil
}
