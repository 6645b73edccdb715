// Package recipe reads the recipes of a Vivarium tree: the directories
// src/layer<N>_*/<slug>, each with a README and a few JSON files.
//
// Problems with the tree are returned as findings, all of them in one call.
// An error means that the tree could not be read at all.
package recipe

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A Recipe is one bug reproduction.
type Recipe struct {
	Slug    string // the name of its directory
	Dir     string // that directory, from the root: src/layer1_wasm/lark-1585
	Layer   int    // 1, 2 or 3
	Project string
	Issue   int64  // 0 if there is none
	Path    string // its page, below the project's
	Title   string

	// From recipe.json. Only Language is always set.
	Language        string
	Tags            []string
	Symptom         string
	Severity        string
	ExpectedVerdict string
	ExpectedRuntime string
	PathA           bool

	Japanese  bool            // it has a Japanese page
	Roundtrip json.RawMessage // roundtrip.json as UTF-8, or nil
	Preview   *Preview        // nil unless it is a preview

	// Only [Read] sets the rest, since [Load] returns only what is listed.
	Pending bool   `json:"-"` // it waits for its guests
	Broken  bool   `json:"-"` // it has an error, and holds what could be read
	Err     error  `json:"-"` // why some part of it could not be read at all
	Files   *Files `json:"-"`
}

// IsListed reports whether r belongs in the index.
func (r *Recipe) IsListed() bool { return !r.Pending && !r.Broken }

// HasPage reports whether the index gives r a page.
func (r *Recipe) HasPage() bool { return r.IsListed() && r.Preview == nil }

// PageDir returns the directory of r's page from the top of the site, as in repro/lark/1585/.
func (r *Recipe) PageDir() string { return layout.Repro + r.Project + "/" + r.Path + "/" }

// HasGuests reports whether r runs on guests, in place of an image of its own.
func (r *Recipe) HasGuests() bool { return r.ExpectedRuntime == "formicarium" }

// Files are what a recipe was read from, so that no command need read them again.
type Files struct {
	*Dir
	Layer   *Layer
	Readme  string // its name, or ""
	TitleAt Place  // where the title stands, or else the directory
	// SectionWarning, if not nil, says that the title may be only a section's heading.
	SectionWarning *Finding

	Metadata, Roundtrip, Preview *Document // nil if absent, or not a JSON object
}

// These serve this module's commands, and may change with them.
type (
	// A Dir is a directory and its listing.
	Dir = tree.Dir
	// A Document is a parsed file, whose values know their places.
	Document = document.File
	// A Place is a Path, and perhaps a Line and a Column.
	Place = finding.Place
)

// A Preview is a running build of one commit, which stands in for a page.
type Preview struct {
	Repository string // owner/name
	Source     string // the owner/name that holds Commit, if not Repository
	Commit     string
	Pull       int64  // 0 if there is none
	Domain     string // where the layer's previews are served
}

// URL returns where the preview of the recipe with the given slug runs.
func (p *Preview) URL(slug string) string { return "https://sign-in." + p.Domain + "/" + slug + "/" }

// CommitURL returns where GitHub shows the commit.
func (p *Preview) CommitURL() string {
	return "https://github.com/" + cmp.Or(p.Source, p.Repository) + "/commit/" + p.Commit
}

// PullURL returns where GitHub shows the pull request, or "" if there is none.
func (p *Preview) PullURL() string {
	if p.Pull == 0 {
		return ""
	}
	return "https://github.com/" + p.Repository + "/pull/" + strconv.FormatInt(p.Pull, 10)
}

// A Finding is one problem with one input. Its fields are:
//
//	Path         string   // slash-separated, from the root of the tree
//	Line, Column int      // from 1, the column in characters; 0 for a whole file
//	Severity     Severity
//	Code         string   // stable, such as "wrong-type"
//	Message      string   // the cause, and then any cure
//	Cause, Cure  string   // the two parts of the message; not in JSON
//	Recipe       string   // the slug that it concerns, "*" for all, or ""; not in JSON
//	Key          string   // the one that is missing, for "missing-key"; not in JSON
//	First        bool     // it is listed before all others; not in JSON
//
// It is an error, and prints as "path:line:column: severity: message [code]".
type Finding = finding.Finding

// Severity says whether a finding fails a run. It is a string type.
type Severity = finding.Severity

// The severities of findings.
const (
	Error   Severity = finding.Error   // the input is invalid
	Warning Severity = finding.Warning // the result is usable, but may not be what was meant
	Note    Severity = finding.Note    // for information
)
