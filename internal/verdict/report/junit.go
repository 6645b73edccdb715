package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
)

type testSuites struct {
	XMLName xml.Name  `xml:"testsuites"`
	Seconds float64   `xml:"time,attr"`
	Suite   testSuite `xml:"testsuite"`
}

type testSuite struct {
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
	// The runs that went wrong before a pass, and before a failure, under the names that Maven's Surefire has for them.
	Flaky  []remark `xml:"flakyFailure"`
	Reruns []remark `xml:"rerunFailure"`
	Output string   `xml:"system-out,omitempty"` // the notes of a pass, for readers that know neither
}

type remark struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"` // all that GitLab shows
}

// newRemark writes control characters as Go would, since XML cannot hold most of them.
func newRemark(kind, message, log string) remark {
	message = finding.Escape(message)
	return remark{kind, message, strings.TrimSpace(message + "\n\n" + finding.EscapeLines(log))}
}

func (r Report) junit() ([]byte, error) {
	suite := testSuite{Name: "verdict", Tests: len(r.Rows)}
	for _, p := range []property{{"date", r.Date}, {"commit", r.Commit}, {"browser", r.Browser}, {"engine", r.Engine}} {
		if p.Value != "" {
			suite.Properties = append(suite.Properties, p)
		}
	}
	var totalMS int64
	for _, row := range r.Rows {
		totalMS += row.DurationMS
		suite.add(&row)
	}
	suite.Seconds = float64(totalMS) / 1000
	data, err := xml.MarshalIndent(testSuites{Seconds: suite.Seconds, Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

func (s *testSuite) add(r *Row) {
	c := testCase{
		Name: finding.Escape(r.Name()), Class: fmt.Sprint("layer", r.Layer), Seconds: float64(r.DurationMS) / 1000,
	}
	why := newRemark(string(r.Status), r.Message, cmp.Or(r.evidence.logTail, strings.Join(r.Evidence, "\n")))
	for _, setback := range r.evidence.setbacks {
		c.Reruns = append(c.Reruns, newRemark("earlier-run", setback.what, setback.log))
	}
	switch {
	case r.Status == AsExpected || r.IsTolerated:
		c.Flaky = c.Reruns
		c.Reruns = nil
		c.Output = finding.EscapeLines(strings.TrimSpace(r.Message + "\n" + strings.Join(r.Evidence, "\n")))
	case r.Status == Skipped:
		c.Skipped = &why
		s.Skipped++
	case r.Status == NoVerdict:
		c.Error = &why
		s.Errors++
	default:
		c.Failure = &why
		s.Failures++
	}
	s.Cases = append(s.Cases, c)
}
