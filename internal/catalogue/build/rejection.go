package build

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/catalogue/scan"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// reportIndexViolations logs each violation of a whole index at the input that caused it.
func reportIndexViolations(listed []*scan.Source, s *schema.Schema, violations []schema.Violation, complete bool, log *finding.Log) {
	byEntry := map[int][]schema.Violation{}
	for _, v := range violations {
		if len(v.Path) >= 2 {
			i, _ := strconv.Atoi(v.Path[1]) // "recipes" is the index's only container
			v.Path = v.Path[2:]
			byEntry[i] = append(byEntry[i], v)
		} else if complete {
			log.Add(finding.At(schema.Index.SchemaPath()).Errorf(finding.SchemaRejects, "this schema rejects the index: %s", v.Message).About(finding.AllRecipes))
		}
	}
	for i, violations := range byEntry {
		reportViolations(listed[i], s, violations, log)
	}
}

var previewFields = []string{"pull", "pull_url", "commit", "commit_url", "preview_url"}

// reportViolations logs violations whose paths start within r's entry.
func reportViolations(r *scan.Source, s *schema.Schema, violations []schema.Violation, log *finding.Log) {
	name := cmp.Or(s.Path, "the built-in schema")
	isUnknownField := func(v schema.Violation) bool { return v.Code == finding.UnknownKey && len(v.Path) == 1 }
	outdated := func(at finding.Place, what string) {
		log.Add(at.Errorf(finding.SchemaOutdated, "%s predates %s; update the schema, or delete it to use the built-in one", name, what).About(r.Slug))
	}
	// A schema that knows no previews misses the page too, which is the same fault.
	noPreviews := slices.ContainsFunc(violations, func(v schema.Violation) bool { return isUnknownField(v) && v.Path[0] == "preview_url" })
	if noPreviews {
		outdated(r.At(r.PreviewFile), `previews ("preview_url", "commit" and "commit_url" in place of "page_url")`)
	}
	for _, v := range violations {
		switch {
		case noPreviews && (len(v.Path) == 0 || slices.Contains(previewFields, v.Path[0])):
		case isUnknownField(v):
			outdated(cause(r, v), "the field "+finding.Quote(v.Path[0]))
		default:
			log.Add(cause(r, v).Errorf(finding.SchemaRejects, "%s rejects this recipe's entry: %s", name, v.Message).About(r.Slug))
		}
	}
}

// cause returns the place in the inputs from which the value at fault came.
// What an entry takes from a file keeps its position there.
func cause(r *scan.Source, v schema.Violation) finding.Place {
	path := v.Path
	if len(path) == 0 {
		return finding.At(r.Dir)
	}
	field := path[0]
	switch field {
	case "title":
		return r.TitleAt
	case "roundtrip":
		if len(path) > 1 {
			return r.Roundtrip.At(v.Value)
		}
		return r.At(r.Roundtrip)
	case "page_url_ja":
		return finding.At(r.Listing.Join(layout.Japanese))
	case "issue", "pull", "commit":
		return r.At(r.PreviewFile, field)
	case "pull_url", "commit_url":
		return r.At(r.PreviewFile)
	}
	if slices.ContainsFunc(scan.Fields, func(f scan.Field) bool { return f.Key == path[0] }) {
		return r.At(r.Metadata, path...)
	}
	return finding.At(r.Dir) // its name, or a setting
}
