package stage

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/vivarium-tools/genindex/internal/format/document"
	"github.com/vivarium-tools/genindex/internal/format/tree"
)

// A journal says what a run is about to write, so that the next one knows it if this one is stopped before it
// has written the record. Each line is a claim. It is safe for concurrent use.
type journal struct {
	top string

	mu   sync.Mutex
	file *os.File // nil until the first claim
}

// journalPattern fits the name of each run's own, at the top of the site.
const journalPattern = ".genindex-staging-*.jsonl"

// A claim says that staging may have written a content at a path from the top of the site.
type claim struct {
	Name string `json:"name"`
	Sum  string `json:"sum"`
}

// add returns once the claim is in the journal.
func (j *journal) add(c claim) error {
	line, err := json.Marshal(c, anyBytes)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		if j.file, err = os.CreateTemp(j.top, journalPattern); err != nil {
			return err
		}
	}
	_, err = j.file.Write(append(line, '\n'))
	return err
}

// close returns the path of the journal, or "" if nothing was claimed.
func (j *journal) close() string {
	if j.file == nil {
		return ""
	}
	j.file.Close()
	return j.file.Name()
}

// readJournals returns the claims of all runs that have not finished, and the paths of their journals.
func readJournals(top string, most document.Limit) (claims []claim, paths []string, err error) {
	names, _ := fs.Glob(tree.Disk(top), journalPattern) // the pattern is valid
	for _, name := range names {
		data, err := tree.ReadFile(tree.Disk(top), name, most)
		if errors.Is(err, fs.ErrNotExist) { // its run has just finished
			continue
		} else if err != nil {
			return nil, nil, err
		}
		for line := range bytes.Lines(data) {
			var c claim
			if json.Unmarshal(line, &c, anyBytes) == nil { // the last one may be cut off, and its file was not begun
				claims = append(claims, c)
			}
		}
		paths = append(paths, filepath.Join(top, name))
	}
	return claims, paths, nil
}
