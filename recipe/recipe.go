// Package recipe reads the recipes of a Vivarium tree: the directories
// src/layer<N>_*/<slug>, each with a README and a few JSON files.
//
// Problems with the tree are returned as findings, all of them in one call.
// An error means that the tree could not be read at all.
package recipe

import (
	"encoding/json"

	"github.com/vivarium-tools/genindex/internal/finding"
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
	Language        string   `key:"language"`
	Tags            []string `key:"tags"`
	Symptom         string   `key:"symptom"`
	Severity        string   `key:"severity"`
	ExpectedVerdict string   `key:"expected_verdict"`
	ExpectedRuntime string   `key:"expected_runtime"`
	PathA           bool     `key:"path_a"`

	Japanese  bool            // it has a Japanese page
	Roundtrip json.RawMessage // roundtrip.json as UTF-8, or nil
	Preview   *Preview        // nil unless it is a preview
}

// A Preview is a running build of one commit, which stands in for a page.
type Preview struct {
	Repository string // owner/name
	Source     string // the owner/name that holds Commit, if not Repository
	Commit     string
	Pull       int64  // 0 if there is none
	Domain     string // where the layer's previews are served
}

// A Finding is one problem with one input. Its fields are:
//
//	Path         string   // slash-separated, from the root of the tree
//	Line, Column int      // from 1, the column in characters; 0 for a whole file
//	Severity     Severity
//	Code         string   // stable, such as "wrong-type"
//	Message      string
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
