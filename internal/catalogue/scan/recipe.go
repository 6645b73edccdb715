package scan

import (
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/catalogue/tree"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
)

// A Recipe is one bug reproduction. If it is broken, it holds what could be read.
type Recipe struct {
	Slug      string
	Dir       string // from the root
	Layer     *Layer
	site.Page       // empty if the slug is none
	Issue     int64 // 0 if there is none
	Title     string
	Japanese  bool     // it has a Japanese page
	Pending   bool     // it waits for its guests, and is left out of the index
	Preview   *Preview // nil unless it is one

	// Source is nil once a visitor has let go of it, to save memory.
	*Source

	found bool // the directory is a recipe
	log   finding.Log
}

// Source is what a recipe was read from. A file that is absent, or could not be parsed, is nil.
type Source struct {
	Listing *tree.Dir
	Readme  string        // its name, or ""
	TitleAt finding.Place // where the title stands, or else the directory
	// SectionTitleWarning, if not nil, warns that the title may be only a section's heading.
	SectionTitleWarning *finding.Finding

	Metadata, Roundtrip, PreviewFile *document.File
}

// A Preview is a running build of one commit, which stands in for a page.
type Preview struct {
	Repository, Source, Commit string
	Pull                       int64
	Domain                     string
}

// Broken reports whether r has an error.
func (r *Recipe) Broken() bool { return r.log.Failed() }

// Listed reports whether r belongs in the index.
func (r *Recipe) Listed() bool { return !r.Pending && !r.Broken() }

// HasPage reports whether the index gives r a page.
func (r *Recipe) HasPage() bool { return r.Listed() && r.Preview == nil }

// At returns the place of a value in f, one of r's files, or the nearest that there is.
func (r *Recipe) At(f *document.File, keys ...string) finding.Place {
	if f == nil {
		return finding.At(r.Dir)
	}
	if v := f.Root.Find(keys...); v != nil && len(keys) > 0 {
		return f.At(v)
	}
	return finding.At(f.Path)
}
