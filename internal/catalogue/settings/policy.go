package settings

import (
	"cmp"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// off is the severity of a code that is not reported.
const off finding.Severity = "off"

// A Policy is how grave a tree takes its findings to be.
type Policy struct {
	severity map[finding.Code]finding.Severity
	ignore   map[string][]finding.Code // by slug
}

// Adjust returns the findings of the tree as its policy has them.
func (p Policy) Adjust(findings []finding.Finding) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		code := finding.Code(f.Code)
		f.Severity = cmp.Or(p.severity[code], f.Severity)
		if f.Severity != off && !slices.Contains(p.ignore[layout.SlugOf(f.Path)], code) {
			kept = append(kept, f)
		}
	}
	return kept
}

func readPolicy(o document.Fields) Policy {
	p := Policy{severity: map[finding.Code]finding.Severity{}, ignore: map[string][]finding.Code{}}
	codes := codeChecker{log: o.Log}
	for v := range o.Members("severity") {
		severity := finding.Severity(v.Text)
		if !slices.Contains([]finding.Severity{finding.Error, finding.Warning, finding.Note, off}, severity) {
			o.Errorf(v, finding.BadValue, `the severity of %s must be "error", "warning", "note" or "off", found %s`,
				finding.Quote(v.Key), v.Describe())
		}
		p.severity[codes.check(o.File.AtKey(v), v.Key, severity != finding.Error)] = severity
	}
	for v := range o.Members("ignore") {
		checkSlugKey(o, v)
		o.StringsOf(v)
		for i := range v.Items {
			if code := &v.Items[i]; code.Kind == document.String {
				p.ignore[v.Key] = append(p.ignore[v.Key], codes.check(o.File.At(code), code.Text, true))
			}
		}
	}
	return p
}
