package scaffold

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/genindex/lint"
)

// Run starts a recipe. Its findings are notes of what is left to do: each
// placeholder in any of its files, and all that lint would say of it.
func (q Request) Run(w *settings.Workspace) (finding.Result, error) {
	made, err := Make(w, q)
	if err != nil {
		return finding.Result{}, err
	}
	linted, _ := lint.Run(w, []string{made.Slug}) // the recipe is there, whatever else is wrong with the tree
	todo := slices.Concat(linted.Findings, made.Lacks)
	for name, content := range made.Files {
		if text := document.Text(content); document.IsText(text) {
			todo = append(todo, lint.Placeholders(name, text)...)
		}
	}
	for i := range todo {
		todo[i].Severity = finding.Note
	}
	todo = finding.Sort(todo)
	return finding.Result{Findings: todo, Summary: fmt.Sprintf(
		`made %s, with %s left to do; then run "genindex lint %[3]s", "verdict run %[3]s" and "genindex"`,
		w.Show(filepath.Join(w.Root, made.Dir)), finding.Count(len(todo), "thing"), made.Slug)}, nil
}
