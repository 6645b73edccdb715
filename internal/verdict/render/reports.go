package render

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// WriteReports writes report.json, junit.xml and report.html into dir.
func WriteReports(dir string, report suite.Report) error {
	data, dataErr := document.Marshal(report)
	tests, testsErr := junit(report)
	page, pageErr := reportPage(report)
	if err := cmp.Or(dataErr, testsErr, pageErr); err != nil {
		return err
	}
	return disk.WriteAndSweep(
		disk.File{Path: filepath.Join(dir, "report.json"), Data: data},
		disk.File{Path: filepath.Join(dir, "junit.xml"), Data: tests},
		disk.File{Path: filepath.Join(dir, "report.html"), Data: page},
	)
}

//go:embed report.html
var reportTemplate string

// A section is the recipes under one heading of the page.
type section struct {
	ID, Heading string
	Results     []suite.Result
}

var headings = map[suite.Status]string{
	suite.Unexpected: "Reproduces again",
	suite.Drifted:    "Not as published",
	suite.Broken:     "Breaks the contract",
	suite.NoVerdict:  "No verdict",
	suite.Skipped:    "Skipped",
	suite.AsExpected: "As expected",
}

func reportPage(report suite.Report) ([]byte, error) {
	results := report.Results
	var sections []section
	for _, r := range byAttention(results) {
		s := section{ID: string(r.Status), Heading: headings[r.Status]}
		if r.LooksFixed() {
			s = section{ID: "fixed", Heading: "No longer reproduces"}
		}
		if r.Status == suite.Unexpected && r.Unconfirmed {
			s = section{ID: "unconfirmed", Heading: "Unreproduced, but unconfirmed"}
		}
		if len(sections) == 0 || sections[len(sections)-1].ID != s.ID {
			sections = append(sections, s)
		}
		sections[len(sections)-1].Results = append(sections[len(sections)-1].Results, r)
	}
	headline := "No bug was found to be fixed"
	if len(sections) > 0 && sections[0].ID == "fixed" {
		headline = finding.Count(len(sections[0].Results), "bug") + " may be fixed upstream"
	} else if len(results) > 0 && !slices.ContainsFunc(results, func(r suite.Result) bool { return r.Status.Failed() }) {
		headline = "All is as expected"
	}

	t, err := template.New("").Funcs(template.FuncMap{"summary": summary, "issue": issueURL, "line": finding.Escape, "lines": finding.EscapeLines}).Parse(reportTemplate)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, struct {
		Headline, Tally, Setting string
		Sections                 []section
	}{headline, tally(results), describeSetting(report), sections})
	return page.Bytes(), err
}

// issueURL returns where a recipe's bug is reported, or "".
func issueURL(r suite.Result) string {
	if address.IsWeb(r.IssueURL) {
		return r.IssueURL
	}
	return address.IssueInTitle(r.Title).URL()
}
