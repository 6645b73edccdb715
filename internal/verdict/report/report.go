// Package report collects a row for each recipe that is run, and words the rows for people and for programs.
package report

import (
	"embed"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/git"
	"github.com/vivarium-tools/genindex/internal/verdict/render"
)

//go:embed templates
var templates embed.FS

// A Report is what a run of many recipes has come to. Its JSON is report.json.
type Report struct {
	Date string `json:"date"` // of its start
	// These three are empty where there was none.
	Commit  string `json:"commit"`
	Browser string `json:"browser"`
	Engine  string `json:"engine"`
	Rows    []Row  `json:"recipes"`

	Unchanged int   `json:"-"` // recipes that were not run for that
	Err       error `json:"-"` // why the command has failed, or nil
}

// Begin returns the report of a run that starts now, in the tree at root.
func Begin(root string) Report {
	commit, _ := git.Head(root) // the tree may be in no repository
	return Report{Date: contract.Now(), Commit: commit}
}

// Failures counts the rows that need attention.
func (r Report) Failures() (n int) {
	for _, row := range r.Rows {
		if row.Status.Failed() && !row.IsTolerated {
			n++
		}
	}
	return n
}

// Markdown returns the report for a step's summary.
func (r Report) Markdown() string { return render.Execute(templates, "report.md", newView(r)) }

// Write writes report.json, junit.xml and report.html into dir.
func (r Report) Write(dir string) error {
	data, err := document.Marshal(r)
	if err != nil {
		return err
	}
	tests, err := r.junit()
	if err != nil {
		return err
	}
	page := render.Execute(templates, "report.html", newView(r))
	return disk.WriteAndSweep(
		disk.File{Path: filepath.Join(dir, "junit.xml"), Data: tests},
		disk.File{Path: filepath.Join(dir, "report.json"), Data: data},
		disk.File{Path: filepath.Join(dir, "report.html"), Data: []byte(page)},
	)
}
