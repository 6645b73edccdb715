package catalogue

import (
	"bytes"
	"path"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// stubMark matches what Vivarium's template, or our own, has in the place of a reproduction. The group is its name.
var stubMark = document.LazyRegexp(`(TODO\(replace this stub\))|(TODO:) replace this line with the reproduction`)

// IsScript reports whether a file may hold a reproduction.
func IsScript(name string) bool {
	return slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".php"}, path.Ext(name)) ||
		slices.Contains([]string{layout.Dockerfile, layout.Page, layout.PageSource}, path.Base(name))
}

// HasStub reports whether text has a template's stub.
func HasStub(text []byte) bool { return bytes.Contains(text, []byte("TODO")) && stubMark().Match(text) }

// Stubs returns a warning for each stub in the scripts in and below dir. What cannot be read has none.
func Stubs(dir *tree.Dir) (stubs []finding.Finding) {
	for _, e := range dir.Entries {
		name := e.Name()
		if e.IsDir() && name[0] != '.' && name != layout.Template && name != "node_modules" {
			if below, _ := dir.OpenDir(name); below != nil {
				stubs = append(stubs, Stubs(below)...)
			}
		} else if IsScript(name) {
			if f, _ := dir.Text(name); f != nil {
				stubs = append(stubs, stubsIn(f)...)
			}
		}
	}
	return stubs
}

func stubsIn(f *document.File) (stubs []finding.Finding) {
	if !HasStub(f.Text()) {
		return nil
	}
	for _, m := range stubMark().FindAllSubmatchIndex(f.Text(), finding.MaxShown) {
		stub := f.AtOffset(m[0]).Warnf(finding.Placeholder,
			"%q marks the template's stub, which gives no verdict", f.Text()[m[0]:max(m[3], m[5])]).
			WithCure("write the reproduction in its place")
		stub.First = true
		stubs = append(stubs, stub)
	}
	return stubs
}
