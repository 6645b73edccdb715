// Package compare sets the verdict of a branch's image beside the original's.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/index"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/kind"
	"github.com/vivarium-tools/genindex/internal/safewrite"
	"github.com/vivarium-tools/genindex/internal/verdict/engine"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
)

// The files of a bundle.
const (
	BranchFile   = "branch-fix-verdict.json"
	OriginalFile = "original-verdict.json"
)

// A Request says what to compare, and where the bundle goes.
type Request struct {
	Slug, BranchImage, Dir string
	// At most one of these is set. With neither, the entry's verdict_url is the original.
	OriginalImage, Original string

	Index target.Index // its Progress also takes warnings
}

// A Result holds the two sides. The branch has a verdict.
type Result struct {
	Original *contract.Snapshot // nil if it could not be downloaded
	Branch   runner.Outcome
}

// Run compares, and writes the bundle.
func (q Request) Run(ctx context.Context, r *runner.Runner) (result Result, err error) {
	if err := q.clear(); err != nil {
		return result, err
	}
	branchPath, branchErr := safewrite.Resolve(filepath.Join(q.Dir, BranchFile))
	originalPath, originalErr := safewrite.Resolve(filepath.Join(q.Dir, OriginalFile))
	if err := cmp.Or(branchErr, originalErr, engine.CheckImage(q.BranchImage)); err != nil {
		return result, err
	}
	entry, err := q.Index.Entry(ctx, q.Slug)
	if err != nil {
		return result, err
	}
	if entry.Layer != 2 {
		return result, fmt.Errorf("%s is a layer %d recipe, and compare takes only layer 2", q.Slug, entry.Layer)
	}

	var original []byte
	result.Original, original, err = q.takeOriginal(ctx, r, entry)
	if err != nil {
		return result, err
	}
	result.Branch = r.Run(ctx, runner.Target{Image: q.BranchImage})
	if result.Branch.Err != nil {
		for _, warning := range result.Branch.Warnings {
			q.Index.Progress("warning: " + warning)
		}
		return result, result.Branch.NoVerdict()
	}
	bundle := []safewrite.File{{Path: branchPath, Data: result.Branch.Document}}
	if result.Original != nil {
		bundle = append(bundle, safewrite.File{Path: originalPath, Data: original})
	}
	return result, safewrite.WriteAndSweep(bundle...)
}

// clear removes the files of an earlier run, so that none can pass for this
// run's. One that is the given original is this run's input, and stays.
func (q Request) clear() error {
	input, _ := os.Stat(q.Original) // nil, and the same as no file, unless it is one
	for _, name := range []string{BranchFile, OriginalFile} {
		path := filepath.Join(q.Dir, name)
		if info, err := os.Stat(path); err == nil && os.SameFile(info, input) {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// takeOriginal returns the original snapshot and its bytes, or nil if it cannot be downloaded.
func (q Request) takeOriginal(ctx context.Context, r *runner.Runner, entry index.Entry) (*contract.Snapshot, []byte, error) {
	if q.OriginalImage != "" {
		o := r.Run(ctx, runner.Target{Image: q.OriginalImage})
		for _, warning := range o.Warnings {
			q.Index.Progress("warning: in the original, " + warning)
		}
		return o.Snapshot, o.Document, o.NoVerdict()
	}
	const goingOn = "warning: going on without the original: "
	// An index may come from anywhere, so it does not get to name a local file.
	if q.Original == "" && !address.IsWeb(entry.VerdictURL) {
		q.Index.Progress(goingOn + "the index has no http or https verdict_url for " + q.Slug)
		return nil, nil, nil
	}
	source := cmp.Or(q.Original, entry.VerdictURL)
	data, err := q.Index.Read(ctx, source, kind.Snapshot.Limit)
	if err != nil && address.IsWeb(source) && ctx.Err() == nil {
		q.Index.Progress(goingOn + err.Error())
		return nil, nil, nil
	}
	var snapshot contract.Snapshot
	if err == nil {
		err = kind.Snapshot.Decode(source, data, &snapshot)
	}
	return &snapshot, data, err
}
