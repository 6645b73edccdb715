// Package validate finds Vivarium's documents, and checks them against their full
// schemas. In a tree it also reports what generating the index would refuse.
package validate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/schema"
)

// A Request says what to validate. Unless a flag has named the root, a path in another tree gets that tree's rules.
type Request struct {
	Paths []string     // none for the whole tree; "-" for Stdin
	Kind  *schema.Kind // of a document that is not known by its name
	Stdin io.Reader
}

// Run checks the documents. The paths of its findings start at w's root.
func (q Request) Run(w *settings.Workspace) (finding.Result, error) {
	paths := slices.Clone(q.Paths)
	if len(paths) == 0 {
		paths = []string{w.Root}
	}
	var own, generated finding.Log
	trees := map[string]*search{}
	checked := map[string]*schema.Kind{}
	strict := false
	for i := 0; i < len(paths); i++ {
		s, err := q.find(w, paths[i], trees)
		if err != nil {
			return finding.Result{}, err
		}
		paths = append(paths, s.otherTrees...)
		s.check()
		for _, f := range s.files {
			checked[s.pathFrom(w.Root, f.name)] = f.kind
			own.Merge(s.report(w, f.log))
		}
		generated.Merge(s.report(w, s.refusals()))
		if s.workspace.IsStrict() && finding.Fails(slices.Concat(own.Findings, generated.Findings), true) {
			strict = true
		}
	}
	result := finding.Conclude(merge(own.Findings, generated.Findings), strict,
		"checked "+cmp.Or(count(checked), "nothing"))
	own.OK(generated.Err)
	if own.Err != nil || result.Failed {
		return result, own.Err
	}
	if count(checked) == "" {
		return result,
			errors.New(`found no document to validate; "genindex validate --help" lists the names that it looks for`)
	}
	result.Summary = "valid: " + count(checked)
	return result, nil
}

// Tree checks all documents of a catalogue, and adds what it finds to that. It returns those that
// could be parsed, by their paths, and an error if one that is in no recipe could not be read.
func Tree(c *catalogue.Catalogue) (map[string]*document.File, error) {
	s := newSearch(c)
	s.add(".", nil)
	s.check()
	generated := c.Findings
	c.Findings = nil
	var outsideRecipes finding.Log
	for _, f := range s.files {
		s.parsed[f.name] = f.parsed
		r := c.BySlug[layout.SlugOf(f.name)]
		if r == nil {
			outsideRecipes.OK(f.log.Err)
			f.log.Err = nil
		}
		c.Record(r, f.log)
	}
	c.Findings = merge(c.Findings, generated)
	return s.parsed, outsideRecipes.Err
}

// merge returns the findings of the schemas, and those of generating that are no other wording of one of them.
func merge(own, generated []finding.Finding) []finding.Finding {
	faultOf := func(f finding.Finding) finding.Finding {
		fault := finding.Finding{Path: f.Path, Line: f.Line, Column: f.Column, Key: f.Key}
		if f.Line == 0 { // a whole file can have several faults
			fault.Code = f.Code
		}
		return fault
	}
	known := map[finding.Finding]bool{}
	for _, f := range own {
		known[faultOf(f)] = true
	}
	return append(own, slices.DeleteFunc(generated, func(f finding.Finding) bool { return known[faultOf(f)] })...)
}

// count says how many documents there are of each kind.
func count(kinds map[string]*schema.Kind) string {
	counts := map[*schema.Kind]int{}
	for _, k := range kinds {
		counts[k]++
	}
	var parts []string
	for _, k := range schema.Kinds {
		if n := counts[k]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", k.Noun(n)))
		}
	}
	return strings.Join(parts, ", ")
}
