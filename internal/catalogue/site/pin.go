package site

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
	"github.com/vivarium-tools/genindex/recipe"
)

// VersionPattern matches a version that is safe in a script or a Dockerfile.
const VersionPattern = `[0-9A-Za-z](?:[0-9A-Za-z.+_-]*[0-9A-Za-z])?`

// A Pin is where a recipe names the version of what it runs.
type Pin struct {
	Version string
	Lines   []string // that have it, each after its place

	pattern *regexp.Regexp
	texts   map[string][]byte // of the files that have it, by their sources
}

// FindPin looks for a text, in which {} stands for the version, in the files that a recipe is run with.
func (p *Plan) FindPin(r *recipe.Recipe, text string) (*Pin, error) {
	before, after, _ := strings.Cut(text, "{}")
	if strings.Count(text, "{}") != 1 {
		return nil, finding.Failure{Cause: "the pin " + finding.Quote(text) + " needs one {}", Cure: `write it as in "lark=={}"`}
	}
	expression := "(" + regexp.QuoteMeta(before) + ")(" + VersionPattern + ")(" + regexp.QuoteMeta(after) + ")"
	if startsWord, _ := regexp.MatchString(`^\w`, text); startsWord { // so that lark is not found in skylark
		expression = `\b` + expression
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	files, err := p.filesThatRun(r)
	if err != nil {
		return nil, err
	}
	pin, found := &Pin{pattern: pattern, texts: map[string][]byte{}}, map[string]bool{}
	for _, f := range files {
		data, _ := tree.ReadFile(p.FS, f.Source, document.MaxSource) // what is so large is no source
		file := document.TextFile(f.Source, data)
		if layout.IsRecord(f.Name) || !document.IsText(file.Text()) {
			continue
		}
		for _, m := range pattern.FindAllSubmatchIndex(file.Text(), -1) {
			pin.Version = string(file.Text()[m[4]:m[5]])
			pin.texts[f.Source] = file.Text()
			found[pin.Version] = true
			pin.Lines = append(pin.Lines,
				fmt.Sprintf("%s:%d: %s", f.Source, file.AtOffset(m[0]).Line, lineAround(file.Text(), m[0])))
		}
	}
	switch {
	case len(found) == 0:
		cause := fmt.Sprintf("the pin %s matches nothing in %s", finding.Quote(text), r.Dir)
		return nil, finding.Failure{Cause: cause, Cure: "write it as the recipe has it"}
	case len(found) > 1:
		cause := "the pin matches " + finding.Join(slices.Sorted(maps.Keys(found)), "and")
		return nil, finding.Failure{
			Cause: cause, Cure: "make those one version, or the pin longer", Evidence: pin.Lines,
		}
	}
	return pin, nil
}

// filesThatRun returns those of a recipe's page, or else those of its image.
func (p *Plan) filesThatRun(r *recipe.Recipe) (files []File, err error) {
	if r.Layer == 1 {
		return slices.Concat(p.FilesOf(r), p.byPath[layout.Repro+r.Project+"/"]), nil
	}
	dir, err := p.BuildDir(r)
	if err != nil {
		return nil, err
	}
	pages := []string{layout.Page, layout.PageSource, layout.JapanesePage} // they only show the snapshot
	err = dir.Walk(func(name string, e fs.DirEntry) error {
		if !e.IsDir() && !slices.Contains(pages, name) {
			files = append(files, File{Name: name, Source: r.Files.Real + "/" + name})
		}
		return nil
	})
	return files, err
}

// lineAround returns as much of the line at an offset as is worth reading.
func lineAround(text []byte, offset int) string {
	start := max(bytes.LastIndexByte(text[:offset], '\n')+1, offset-60)
	line, _, _ := bytes.Cut(text[start:], []byte("\n"))
	return finding.Cut(string(bytes.TrimSpace(line)), 160)
}

// Edits returns the files that have the pin as they are with another version, by their sources.
func (pin *Pin) Edits(version string) map[string][]byte {
	edits := map[string][]byte{}
	for source, text := range pin.texts {
		edits[source] = pin.pattern.ReplaceAll(text, []byte("${1}"+version+"${3}"))
	}
	return edits
}
