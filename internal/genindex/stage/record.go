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

const (
	recordVersion = 1
	maxRecord     = document.MaxIndex
)

// readRecord returns that of the site at top, which is empty if nothing was staged there.
func readRecord(top string) (r record, err error) {
	data, err := tree.ReadFile(tree.Disk(top), recordName, maxRecord)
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

func (r record) write(top *os.Root) error {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent("  "), anyBytes)
	if err != nil {
		return err
	}
	w := writer{site: top, claim: func(claim) error { return nil }, sums: map[string]string{}}
	w.putAll(site.Dir{Files: []site.File{{Name: recordName, Content: append(data, '\n')}}})
	return w.err
}
