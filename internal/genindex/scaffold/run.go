package scaffold

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
	var linted finding.Result
	if withNewSettings, err := w.At(w.Root); err == nil { // the recipe is there, whatever else is wrong with the tree
		linted, _ = lint.Run(withNewSettings, []string{made.Slug})
	}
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
	next := func(command ...string) string { return `"` + strings.Join(append(command, q.Flags...), " ") + `"` }
	return finding.Result{Findings: todo, Summary: fmt.Sprintf("made %s, with %s left to do; then run %s, %s and %s",
		w.Show(filepath.Join(w.Root, made.Dir)), finding.Count(len(todo), "thing"),
		next("genindex", "lint", made.Slug), next("verdict", "run", made.Slug), next("genindex"))}, nil
}
