package diff

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
)

// Run compares an earlier index, in the file at path or for "-" in stdin, with
// what the tree gives now. Its output is a Markdown table.
func Run(w *settings.Workspace, path string, stdin io.Reader) (finding.Result, error) {
	var log finding.Log
	base, err := readBase(path, stdin)
	log.OK(err)
	if err := log.Refuse("the base is not an index, so there is nothing to compare with"); err != nil {
		return finding.Result{}, err
	}
	c, err := site.Load(w, nil)
	if err == nil {
		err = c.FirstErr(c.Recipes)
	}
	if err != nil {
		return finding.Result{}, err
	}
	if finding.Fails(c.Index.Findings, false) {
		return c.Conclude("there is no index to compare"), nil
	}
	now, err := Read(layout.Recipes, c.Index.Recipes)
	if err != nil {
		return finding.Result{}, err
	}

	changes := Compare(base, now, c.Redirects)
	c.Add(Lost(base, changes, c)...)
	result := c.Conclude(Summary(changes))
	result.Output = []byte(Table(changes))
	return result, nil
}

func readBase(path string, r io.Reader) (*Index, error) {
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
	return Read(path, data)
}
