package index

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/recipe"
)

// blame returns each violation of the index's schema as a finding at the input that caused it.
// An index that lacks its broken recipes is not judged as a list.
func blame(violations []schema.Violation, s *schema.Schema, listed []*recipe.Recipe, isPartial bool) []recipe.Finding {
	var found []recipe.Finding
	byEntry := map[int][]schema.Violation{}
	for _, v := range violations {
		if len(v.Path) >= 2 {
			i, _ := strconv.Atoi(v.Path[1]) // the list is the index's only container
			v.Path = v.Path[2:]
			byEntry[i] = append(byEntry[i], v)
		} else if !isPartial {
			at := finding.At(schema.Index.SchemaPath())
			rejection := at.Errorf(finding.SchemaRejects, "this schema rejects the index: %s", v.Cause).
				WithCure("%s", v.Cure)
			found = append(found, rejection.About(finding.AllRecipes))
		}
	}
	for i, violations := range byEntry {
		found = append(found, blameEntry(listed[i], cmp.Or(s.Path, "the built-in schema"), violations)...)
	}
	return found
}

var previewFields = []string{"pull", "pull_url", "commit", "commit_url", "preview_url"}

// blameEntry takes violations whose paths start within r's entry.
func blameEntry(r *recipe.Recipe, schemaName string, violations []schema.Violation) (found []recipe.Finding) {
	isUnknownField := func(v schema.Violation) bool { return v.Code == finding.UnknownKey && len(v.Path) == 1 }
	outdated := func(at finding.Place, what string) {
		found = append(found, at.Errorf(finding.SchemaOutdated, "%s predates %s", schemaName, what).
			WithCure("update the schema, or delete it to use the built-in one"))
	}
	// A schema that knows no previews misses the page too, which is the same fault.
	noPreviews := slices.ContainsFunc(violations, func(v schema.Violation) bool {
		return isUnknownField(v) && v.Path[0] == "preview_url"
	})
	if noPreviews {
		outdated(finding.At(r.Files.Preview.Path),
			`previews ("preview_url", "commit" and "commit_url" in place of "page_url")`)
	}
	for _, v := range violations {
		isAboutPreviews := len(v.Path) == 0 || slices.Contains(previewFields, v.Path[0])
		if noPreviews && isAboutPreviews {
			continue
		}
		if isUnknownField(v) {
			outdated(cause(r, v), "the field "+finding.Quote(v.Path[0]))
		} else {
			found = append(found, cause(r, v).Errorf(finding.SchemaRejects,
				"%s rejects this recipe's entry: %s", schemaName, v.Cause).WithCure("%s", v.Cure))
		}
	}
	return found
}

// cause returns the place in the inputs from which the value at fault came.
func cause(r *recipe.Recipe, v schema.Violation) finding.Place {
	if len(v.Path) == 0 {
		return finding.At(r.Dir)
	}
	var from *document.File
	switch v.Path[0] {
	case "slug", "layer", "project", "page_url", "preview_url", "source_url", "verdict_url":
		return finding.At(r.Dir) // they come from its name, or from a setting
	case "title":
		return r.Files.TitleAt
	case "page_url_ja":
		return finding.At(r.Files.Join(layout.Japanese))
	case "roundtrip":
		if len(v.Path) > 1 {
			return r.Files.Roundtrip.At(v.Value) // the entry has the file's own values
		}
		from = r.Files.Roundtrip
	case "issue", "pull", "pull_url", "commit", "commit_url":
		from = r.Files.Preview
	default:
		from = r.Files.Metadata
	}
	if from == nil {
		return finding.At(r.Dir)
	} else if written := from.Root.Find(v.Path...); written != nil {
		return from.At(written)
	}
	return finding.At(from.Path)
}
