package catalogue

import (
	"errors"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/recipe"
)

// AffectedBy returns what a recipe's affected.json says, or nil if it has none.
// For a file that is invalid, or another recipe's, the error is a finding.
func AffectedBy(r *recipe.Recipe) (*contract.AffectedFile, error) {
	if !r.Files.Has(layout.Affected) {
		return nil, nil
	}
	data, err := r.Files.ReadFile(layout.Affected, schema.Affected.Limit)
	if err != nil {
		return nil, err
	}
	f, err := schema.Affected.ParseValid(r.Files.Join(layout.Affected), data)
	if refusal, isInvalid := errors.AsType[*finding.Refusal](err); isInvalid {
		return nil, refusal.Findings[0]
	} else if err != nil {
		return nil, err
	}
	if err := CheckAffected(r, f); err != nil {
		return nil, err
	}
	var record contract.AffectedFile
	return &record, f.Root.Decode(&record)
}

// CheckAffected returns a finding if an affected.json, which may be nil, has been copied from another recipe.
func CheckAffected(r *recipe.Recipe, f *document.File) error {
	slug := f.Lookup(document.String, "slug")
	if slug.Text == "" || slug.Text == r.Slug {
		return nil
	}
	return slug.At.Errorf(finding.SlugMismatch, "this is the record of %s", finding.Quote(slug.Text)).
		WithCure("remove the file or, if the recipe was renamed, write %q here", r.Slug)
}
