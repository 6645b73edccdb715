package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/finding"
	"github.com/vivarium-tools/genindex/internal/format/document"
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

// recordLimit returns the most that is read of a record or a journal. Those have a line for each file,
// so the limit grows with the plan, and leaves room for a site that was far larger.
func recordLimit(dirs []site.Dir) document.Limit {
	const base, perFile = 8 << 20, 1 << 10
	most := document.Limit(base)
	for _, dir := range dirs {
		most += perFile * document.Limit(len(dir.Files))
	}
	return most
}

// readRecord returns that of the site at top, which is empty if nothing was staged there.
func readRecord(top string, most document.Limit) (r record, err error) {
	data, err := tree.ReadFile(tree.Disk(top), recordName, most)
	refusal := finding.Failure{
		Cause: filepath.Join(top, recordName) + " is no record that this release can read",
		Cure:  "build the site afresh",
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r, nil
	case document.IsTooLarge(err):
		refusal.Cause += fmt.Sprintf(": for this tree, it is larger than the limit of %v", most)
		return r, refusal
	case err != nil:
		return r, err
	case json.Unmarshal(document.Text(data), &r, anyBytes) != nil || r.Version != recordVersion:
		return r, refusal
	}
	return r, nil
}

// anyBytes lets pass a file's name that is not UTF-8.
var anyBytes = jsontext.AllowInvalidUTF8(true)

func (r record) write(top *os.Root) error {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent("  "), anyBytes)
	if err != nil {
		return err
	}
	w := writer{site: top, claim: func(claim) error { return nil }, sums: map[string]string{}}
	w.putAll(site.Dir{Files: []site.File{{Name: recordName, Content: append(data, '\n')}}})
	return w.err
}
