package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/layout"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// recordName is the file at the top of a site that says what staging has written there.
const recordName = ".genindex-staged.json"

// A record has the SHA-256 of each file that was staged, by its path from the top of the site.
type record struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"`
}

const recordVersion = 1

// readRecord returns that of the site at top, which is empty if nothing was staged there.
func readRecord(top string) (r record, err error) {
	data, err := tree.ReadFile(tree.Disk(top), recordName, document.MaxIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err == nil && (json.Unmarshal(document.Text(data), &r, anyBytes) != nil || r.Version != recordVersion) {
		err = fmt.Errorf(
			"%s is no record that this release can read; build the site afresh", filepath.Join(top, recordName))
	}
	return r, err
}

// anyBytes lets pass a file's name that is not UTF-8.
var anyBytes = jsontext.AllowInvalidUTF8(true)

func (r record) file() (site.File, error) {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent("  "), anyBytes)
	return site.File{Name: recordName, Content: append(data, '\n')}, err
}

// owns reports whether the site has a file at name that is still as staging wrote it.
// Anyone may have edited the record, so it is believed only about the places where staging writes.
func (j *job) owns(name string) bool {
	return j.record.Files[name] != "" && j.sumInSite(name) == j.record.Files[name]
}

// sumInSite returns "" unless name is a regular file among the recipes, with no link on the way to it.
func (j *job) sumInSite(name string) string {
	full := filepath.Join(j.top, name)
	resolved, _ := filepath.EvalSymlinks(full) // a file that is gone gives ""
	info, err := os.Lstat(full)
	if err != nil || !info.Mode().IsRegular() || resolved != full || disk.RelSlash(j.top, full) != name ||
		!layout.IsOfRecipes(name) {
		return ""
	}
	sum, _ := site.File{Source: name}.Sum(tree.Disk(j.top)) // what cannot be read is not ours
	return sum
}

// findLeftovers notes the files that an earlier run has written, and that this one would not.
func (j *job) findLeftovers() {
	unplanned := maps.Clone(j.record.Files)
	for _, dir := range j.dirs {
		for _, f := range dir.Files {
			delete(unplanned, dir.Path+f.Name)
		}
	}
	j.leftovers = map[string]bool{}
	for name := range unplanned {
		if j.owns(name) {
			j.leftovers[name] = true
		}
	}
}

// removeLeftovers also removes the directories that this leaves empty.
func (j *job) removeLeftovers() error {
	for name := range j.leftovers {
		if err := os.Remove(filepath.Join(j.top, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := path.Dir(name); dir != "." && os.Remove(filepath.Join(j.top, dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}
