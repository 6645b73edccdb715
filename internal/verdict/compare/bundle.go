package compare

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
)

// The files of a bundle.
const (
	BranchFile   = "branch-fix-verdict.json"
	OriginalFile = "original-verdict.json"
)

// A bundle is where the two snapshots go.
type bundle struct{ branch, original string }

// clearBundle removes the files of an earlier run, so that none can pass for this
// run's. One that is the given original is this run's input, and stays.
func (q Request) clearBundle() (b bundle, err error) {
	input, _ := os.Stat(q.Original) // nil, and the same as no file, unless it is one
	for _, name := range []string{BranchFile, OriginalFile} {
		path := filepath.Join(q.Dir, name)
		if info, err := os.Stat(path); err == nil && os.SameFile(info, input) {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return b, err
		}
	}
	if b.branch, err = disk.Resolve(filepath.Join(q.Dir, BranchFile)); err != nil {
		return b, err
	}
	b.original, err = disk.Resolve(filepath.Join(q.Dir, OriginalFile))
	return b, err
}

// write writes the snapshot of each side that has a verdict. An original that was given as a file is copied.
func (b bundle) write(result Result, originalFile []byte) error {
	var files []disk.File
	add := func(path string, run *outcome.Run) error {
		v, ok := verdictOf(run)
		if !ok {
			return nil
		}
		data, err := v.File()
		files = append(files, disk.File{Path: path, Data: data})
		return err
	}
	if err := add(b.branch, &result.Branch.Run); err != nil {
		return err
	}
	if originalFile != nil {
		files = append(files, disk.File{Path: b.original, Data: originalFile})
	} else if err := add(b.original, result.Original); err != nil {
		return err
	}
	if len(files) == 0 {
		return nil
	}
	return disk.WriteAndSweep(files...)
}

// verdictOf returns that of a side, which may be nil.
func verdictOf(run *outcome.Run) (outcome.Verdict, bool) {
	if run == nil {
		return outcome.Verdict{}, false
	}
	v, ok := run.Outcome.(outcome.Verdict)
	return v, ok
}
