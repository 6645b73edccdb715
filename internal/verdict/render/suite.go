package render

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

// Terminal returns a run's report for standard output.
func Terminal(report suite.Report) string {
	const maxColumns = 160
	v := newView(report)
	var aligned, table strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "STATUS\tRECIPE\tLAYER\tTIME\tRESULT")
	for _, r := range v.Results {
		fmt.Fprintf(w, "%s\t%s\t%d\t%v\t%s\n", r.Status, finding.Escape(r.Name()), r.Layer, r.Duration(),
			finding.Escape(summary(r)))
	}
	_ = w.Flush() // a builder takes anything
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(&table, finding.Cut(strings.TrimSuffix(line, "\n"), maxColumns))
	}
	return execute("suite.txt", struct {
		view
		Table string
	}{v, table.String()})
}

// Markdown returns a run's report for a step's summary.
func Markdown(report suite.Report) string { return execute("suite.md", newView(report)) }

// WriteReports writes report.json, junit.xml and report.html into dir.
func WriteReports(dir string, report suite.Report) error {
	tests, err := junit(report)
	if err != nil {
		return err
	}
	return write(dir, "report", report, execute("suite.html", newView(report)), disk.File{
		Path: filepath.Join(dir, "junit.xml"), Data: tests,
	})
}
