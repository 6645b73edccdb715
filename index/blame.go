package index

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/document"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/layout"
	"github.com/vivarium-tools/genindex/internal/readme"
	"github.com/vivarium-tools/genindex/internal/schema"
	"github.com/vivarium-tools/genindex/internal/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// blame logs each violation at the input that caused it. Nothing keeps
// positions for the sake of a failure, so the inputs are read again.
func (b *builder) blame(violations []schema.Violation, incomplete bool, log *finding.Log) {
	byEntry := map[int][]schema.Violation{}
	for _, v := range violations {
		if len(v.Path) >= 2 {
			i, _ := strconv.Atoi(v.Path[1]) // "recipes" is the index's only container
			v.Path = v.Path[2:]
			byEntry[i] = append(byEntry[i], v)
		} else if !incomplete {
			log.Add(finding.At(schema.Index.Path()).Errorf(finding.SchemaRejects, "this schema rejects the index: %s", v.Message))
		}
	}
	for i, violations := range byEntry {
		s := suspect{builder: b, recipe: &b.recipes[i], files: map[string]*document.File{}}
		s.blame(violations, log)
	}
}

// A suspect is a recipe whose entry the schema rejects.
type suspect struct {
	*builder
	recipe *recipe.Recipe
	files  map[string]*document.File // those read so far, by name
}

var previewFields = []string{"pull", "pull_url", "commit", "commit_url", "preview_url"}

// blame takes violations whose paths start within the entry.
func (s *suspect) blame(violations []schema.Violation, log *finding.Log) {
	name := cmp.Or(s.schema.Path, "the built-in schema")
	isUnknownField := func(v schema.Violation) bool { return v.Code == finding.UnknownKey && len(v.Path) == 1 }
	outdated := func(at finding.Place, what string) {
		log.Add(at.Errorf(finding.SchemaOutdated, "%s predates %s; update the schema, or delete it to use the built-in one", name, what))
	}
	// A schema that knows no previews misses the page too, which is the same fault.
	noPreviews := slices.ContainsFunc(violations, func(v schema.Violation) bool { return isUnknownField(v) && v.Path[0] == "preview_url" })
	if noPreviews {
		outdated(s.in(layout.Preview), `previews ("preview_url", "commit" and "commit_url" in place of "page_url")`)
	}
	for _, v := range violations {
		switch {
		case noPreviews && (len(v.Path) == 0 || slices.Contains(previewFields, v.Path[0])):
		case isUnknownField(v):
			outdated(s.cause(v.Path), "the field "+finding.Quote(v.Path[0]))
		default:
			log.Add(s.cause(v.Path).Errorf(finding.SchemaRejects, "%s rejects this recipe's entry: %s", name, v.Message))
		}
	}
}

// cause returns the place in the inputs from which the entry's value at path came.
func (s *suspect) cause(path []string) finding.Place {
	if len(path) == 0 {
		return finding.At(s.recipe.Dir)
	}
	switch field := path[0]; field {
	case "title":
		return s.title()
	case "language", "tags", "symptom", "severity", "expected_verdict", "expected_runtime", "path_a":
		return s.in(layout.Metadata, path...)
	case "roundtrip":
		return s.in(layout.Roundtrip, path[1:]...)
	case "page_url_ja":
		return finding.At(s.recipe.Dir + "/" + layout.Japanese)
	case "issue", "pull", "commit":
		return s.in(layout.Preview, field)
	case "pull_url", "commit_url":
		return s.in(layout.Preview)
	}
	return finding.At(s.recipe.Dir) // its name, or a setting
}

// in returns the place of a value in one of the recipe's files, or as near as it can.
func (s *suspect) in(name string, keys ...string) finding.Place {
	f := s.file(name)
	if f == nil {
		return finding.At(s.recipe.Dir)
	}
	if v := f.Root.Find(keys...); v != nil && len(keys) > 0 {
		return f.At(v)
	}
	return finding.At(f.Path)
}

func (s *suspect) title() finding.Place {
	if f := s.file(layout.Metadata); f != nil && !document.Absent(f.Root.Get("title")) {
		return s.in(layout.Metadata, "title")
	}
	if dir, _ := tree.OpenDir(s.fsys, s.recipe.Dir); dir != nil {
		if title, err := readme.Load(dir, readme.Find(dir)); err == nil {
			return title.Place
		}
	}
	return finding.At(s.recipe.Dir)
}

// file returns nil for a file that the recipe does not have.
func (s *suspect) file(name string) *document.File {
	if _, ok := s.files[name]; !ok {
		s.files[name], _ = document.ReadJSON(s.fsys, path.Join(s.recipe.Dir, name), tree.FileLimit)
	}
	return s.files[name]
}
