package scan

import (
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A Recipe is one bug reproduction. If it is broken, it holds what could be read.
type Recipe struct {
	Slug      string
	Dir       string // from the root
	RealDir   string // Dir with its links resolved
	Layer     *Layer
	site.Page       // empty if the slug is none
	Issue     int64 // 0 if there is none
	Title     string
	Expected  contract.Verdict
	Runtime   string   // its expected_runtime, or ""
	IssueURL  string   // the upstream_issue of its roundtrip.json, or ""
	Japanese  bool     // it has a Japanese page
	Pending   bool     // it waits for its guests, and is left out of the index
	Preview   *Preview // nil unless it is one

	found bool // the directory is a recipe
	log   finding.Log
}

// A Source is a recipe with the files that it was read from. Only the visitor of
// a scan gets it, so that a large tree's files are not all in memory at once.
type Source struct {
	*Recipe
	Listing *tree.Dir
	Readme  string        // its name, or ""
	TitleAt finding.Place // where the title stands, or else the directory
	// SectionTitleWarning, if not nil, says that the title may be only a section's heading.
	SectionTitleWarning *finding.Finding

	// A file that is absent, or could not be parsed, is nil.
	Metadata, Roundtrip, PreviewFile *document.File
}

// A Preview is a running build of one commit, which stands in for a page.
type Preview struct {
	Repository, Source, Commit string
	Pull                       int64
	Domain                     string
}

// Err returns why some part of r could not be read, or nil.
func (r *Recipe) Err() error { return r.log.Err }

// Broken reports whether r has an error.
func (r *Recipe) Broken() bool { return r.log.Failed() }

// Listed reports whether r belongs in the index.
func (r *Recipe) Listed() bool { return !r.Pending && !r.Broken() }

// HasPage reports whether the index gives r a page.
func (r *Recipe) HasPage() bool { return r.Listed() && r.Preview == nil }

// IsFormicarium reports whether r runs on guests, in place of an image of its own.
func (r *Recipe) IsFormicarium() bool { return r.Runtime == "formicarium" }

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
