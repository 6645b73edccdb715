package pipeline

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/genindex/diff"
)

// Diff compares an earlier index, in the file at path or for "-" in stdin, with
// what the tree gives now. Its output is a Markdown table.
func Diff(w *settings.Workspace, path string, stdin io.Reader) (Result, error) {
	if err := w.NeedTree(); err != nil {
		return Result{}, err
	}
	var log finding.Log
	base, err := readBase(path, stdin)
	log.OK(err)
	if err := log.Refuse("the base is not an index, so there is nothing to compare with"); err != nil {
		return Result{}, err
	}
	c, err := load(w, catalogue.Options{Site: true})
	if err != nil {
		return Result{}, err
	}
	if c.Index.Log.Failed() {
		return failure(c.AllFindings(), "there is no index to compare"), nil
	}
	now, err := diff.Read(layout.Recipes, slices.Concat(c.Index.Recipes...))
	if err != nil {
		return Result{}, err
	}

	changes := diff.Compare(base, now, c.Site.Redirects)
	c.Add(diff.Lost(base, changes, c)...)
	result := conclude(c.AllFindings(), w.IsStrict(), diff.Summary(changes))
	result.Output = []byte(diff.Table(changes))
	return result, nil
}

func readBase(path string, r io.Reader) (*diff.Index, error) {
	if path == "-" {
		path = finding.Stdin
	} else {
		f, err := os.Open(path) // a pipe will do, as from <(git show …)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		r = f
	}
	data, err := document.MaxIndex.ReadAll(path, r)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("the base, %s, is empty; has the command that gives it failed?", path)
	}
	return diff.Read(path, data)
}
