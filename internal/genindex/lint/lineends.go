package lint

import (
	"bytes"
	"io/fs"
	"slices"

	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/builddir"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// crlfScripts starts Git only for a recipe that has such a script, to ask whether a clean checkout has it too.
func crlfScripts(r *subject) {
	if r.Layer == 1 || !r.dir.Has(layout.Dockerfile) || !r.plan.IsPublished(r.Recipe) || !hasCRLFScript(r.dir) {
		return
	}
	dir, err := r.plan.BuildDir(r.Recipe)
	if !r.log.OK(err) {
		return
	}
	_, scripts, err := dir.AsCleanCheckout()
	r.log.OK(err)
	for _, name := range scripts {
		r.log.Add(finding.At(r.dir.Join(name)).ErrorOf(finding.CRLFScript, builddir.CRLFFault))
	}
}

// hasCRLFScript looks in and below a directory. What cannot be read is another rule's to report.
func hasCRLFScript(dir *tree.Dir) bool {
	return slices.ContainsFunc(dir.Entries, func(e fs.DirEntry) bool {
		name := e.Name()
		if e.IsDir() && name != ".git" && name != "node_modules" {
			below, _ := dir.OpenDir(name)
			return below != nil && hasCRLFScript(below)
		}
		if !e.Type().IsRegular() || layout.IsRecord(name) {
			return false
		}
		f, _ := dir.Text(name)
		return f != nil && builddir.IsScript(name, f.Text()) && bytes.Contains(f.Text(), []byte("\r\n"))
	})
}
