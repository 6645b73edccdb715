package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/verdict/suite"
)

type testSuite struct {
	XMLName    xml.Name   `xml:"testsuite"`
	Name       string     `xml:"name,attr"`
	Tests      int        `xml:"tests,attr"`
	Failures   int        `xml:"failures,attr"`
	Errors     int        `xml:"errors,attr"`
	Skipped    int        `xml:"skipped,attr"`
	Seconds    float64    `xml:"time,attr"`
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Seconds float64 `xml:"time,attr"`
	Failure *remark `xml:"failure"`
	Error   *remark `xml:"error"`
	Skipped *remark `xml:"skipped"`
}

type remark struct {
	Type    suite.Status `xml:"type,attr"`
	Message string       `xml:"message,attr"`
	Text    string       `xml:",chardata"` // all that GitLab shows
}

// junit writes control characters as Go would, since XML cannot hold most of them.
func junit(report suite.Report) ([]byte, error) {
	all := []property{
		{"date", report.Date}, {"commit", report.Commit}, {"browser", report.Browser}, {"engine", report.Engine},
	}
	s := testSuite{Name: "verdict", Tests: len(report.Results)}
	s.Properties = slices.DeleteFunc(all, func(p property) bool { return p.Value == "" })
	var totalMS int64
	for _, r := range report.Results {
		totalMS += r.DurationMS
		c := testCase{
			Name: finding.Escape(r.Name()), Class: fmt.Sprint("layer", r.Layer), Seconds: float64(r.DurationMS) / 1000,
		}
		message := finding.Escape(r.Message)
		why := &remark{r.Status, message, strings.TrimSpace(message + "\n\n" +
			finding.EscapeLines(cmp.Or(r.LogTail, strings.Join(r.Evidence, "\n"))))}
		switch {
		case report.IsPublish && r.SnapshotWritten:
		case r.Status.ContradictsCatalogue():
			c.Failure, s.Failures = why, s.Failures+1
		case r.Status == suite.NoVerdict:
			c.Error, s.Errors = why, s.Errors+1
		case r.Status == suite.Skipped:
			c.Skipped, s.Skipped = why, s.Skipped+1
		}
		s.Cases = append(s.Cases, c)
	}
	s.Seconds = float64(totalMS) / 1000
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Seconds float64  `xml:"time,attr"`
		Suite   testSuite
	}{Seconds: s.Seconds, Suite: s}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}
