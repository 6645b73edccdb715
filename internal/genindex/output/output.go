// Package output sets the index beside its two files on disk, and replaces them or says how they differ.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A file is recipes.json or projects.json.
type file struct {
	path   string // absolute, as the settings give it
	target string // path with its links resolved
	want   []byte
	old    []byte
	unread error // why there is no old content: it is missing, or too large
}

// isCurrent reports whether f holds what it should, CRLF line ends aside.
func (f file) isCurrent() bool {
	mayHaveCRLF := len(f.old) <= 2*len(f.want) && bytes.Contains(f.old, crlf)
	return bytes.Equal(f.old, f.want) || mayHaveCRLF && bytes.Equal(bytes.ReplaceAll(f.old, crlf, lf), f.want)
}

func (f file) isMissing() bool { return errors.Is(f.unread, fs.ErrNotExist) }

// read returns both files as they are, and as they should be.
func read(w *settings.Workspace, built *index.Result) ([]file, error) {
	pair, err := locate(w.Root, w.OutDir())
	if err != nil {
		return nil, err
	}
	for i, want := range [][]byte{built.Recipes, built.Projects} {
		f := &pair[i]
		f.want = want
		f.old, f.unread = tree.ReadPath(f.target, document.MaxIndex)
		if f.unread != nil && !document.IsTooLarge(f.unread) && !f.isMissing() {
			return nil, f.unread
		}
	}
	return pair[:], nil
}

// conclude returns the result of building the index. The outcome is for one that fails.
func conclude(w *settings.Workspace, built *index.Result, outcome string) finding.Result {
	result := finding.Conclude(w.Adjust(built.Findings), w.IsStrict(), outcome)
	if !result.Failed {
		result.Summary = finding.Count(built.RecipeCount, "recipe") + ", " +
			finding.Count(built.ProjectCount, "project")
	}
	return result
}

func current(w *settings.Workspace) string {
	return "; the index in " + w.Show(w.OutDir()) + " is current"
}

// Print returns recipes.json as the command's output.
func Print(w *settings.Workspace, built *index.Result) (finding.Result, error) {
	result := conclude(w, built, "there is no index to print")
	if !result.Failed {
		result.Output = built.Recipes
	}
	return result, nil
}

// Write replaces the files that are stale, unless the findings fail the run.
func Write(w *settings.Workspace, built *index.Result) (finding.Result, error) {
	result := conclude(w, built, "nothing was written")
	pair, err := read(w, built)
	if err != nil || result.Failed {
		return result, err
	}
	var stale []disk.File
	var names []string
	for _, f := range pair {
		defer disk.Sweep(filepath.Dir(f.target))
		if !f.isCurrent() {
			stale = append(stale, disk.File{Path: f.target, Data: f.want})
			names = append(names, filepath.Base(f.path))
		}
	}
	if stale == nil {
		result.Summary += current(w)
		return result, nil
	}
	result.Summary += "; wrote " + finding.Join(names, "and") + " in " + w.Show(w.OutDir())
	if removed := pair[0].removed(); removed != nil {
		result.Summary += "; removed " + finding.Count(len(removed), "recipe") + ": " + list(removed)
	}
	return result, disk.Write(stale...)
}

// removed returns the slugs that recipes.json is to lose.
func (f file) removed() []string {
	if f.isCurrent() || f.isMissing() {
		return nil
	}
	var kept map[string]bool
	var reading sync.WaitGroup
	reading.Go(func() { kept = slugsIn(f.want) })
	slugs := slugsIn(f.old)
	reading.Wait()
	for slug := range kept {
		delete(slugs, slug)
	}
	return slices.Sorted(maps.Keys(slugs))
}

func slugsIn(index []byte) map[string]bool {
	var listed struct {
		Recipes []struct {
			Slug string `json:"slug"`
		} `json:"recipes"`
	}
	// Of a broken file, what comes before the fault will do.
	_ = json.UnmarshalRead(document.TextReader(index), &listed, jsontext.AllowDuplicateNames(true))
	slugs := map[string]bool{}
	for _, r := range listed.Recipes {
		slugs[r.Slug] = true
	}
	delete(slugs, "")
	return slugs
}

// list names entries, as many as one message can hold.
func list(names []string) string {
	const most = 50
	shown := fmt.Sprintf("%.5000s", strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		shown += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return shown
}
