// Package index builds the two files that Vivarium's site and tools read,
// recipes.json and projects.json, and reads the first back.
//
// It reads neither the environment nor genindex.toml, and writes nothing.
package index

import "encoding/json"

// An Index is the content of recipes.json.
type Index struct {
	Index    string  `json:"index"`    // the version of this format: "v1"
	Contract string  `json:"contract"` // the version of the contract that the pages keep
	Recipes  []Entry `json:"recipes"`  // sorted by layer, then by slug
}

// An Entry describes one recipe. A preview has PreviewURL, Commit and CommitURL
// in place of PageURL and VerdictURL.
type Entry struct {
	Slug            string          `json:"slug"`
	Layer           int             `json:"layer"`
	Project         string          `json:"project"`
	Issue           int64           `json:"issue"`
	Pull            int64           `json:"pull,omitzero"`
	PullURL         string          `json:"pull_url,omitzero"`
	Commit          string          `json:"commit,omitzero"`
	CommitURL       string          `json:"commit_url,omitzero"`
	Title           string          `json:"title"`
	PageURL         string          `json:"page_url,omitzero"`
	PreviewURL      string          `json:"preview_url,omitzero"`
	SourceURL       string          `json:"source_url"`
	Language        string          `json:"language,omitzero"`
	Tags            []string        `json:"tags,omitzero"`
	Symptom         string          `json:"symptom,omitzero"`
	Severity        string          `json:"severity,omitzero"`
	ExpectedVerdict string          `json:"expected_verdict,omitzero"`
	ExpectedRuntime string          `json:"expected_runtime,omitzero"`
	PathA           bool            `json:"path_a,omitzero"`
	PageURLJa       string          `json:"page_url_ja,omitzero"`
	VerdictURL      string          `json:"verdict_url,omitzero"`
	Roundtrip       json.RawMessage `json:"roundtrip,omitzero"`
}
