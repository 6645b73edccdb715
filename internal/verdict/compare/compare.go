// Package compare sets the verdict of a branch beside the original's, and records the proof of a fix.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue"
	"github.com/vivarium-tools/genindex/internal/catalogue/settings"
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

const (
	theOriginal = "the original"
	theBranch   = "the branch"
	goingOn     = "warning: going on without the original: "
)

// A Request says what to compare, and where the bundle goes.
type Request struct {
	Slug, Dir string

	// Exactly one of these three names the branch.
	BranchImage  string
	BranchSource string // another version of the recipe's directory
	FixCandidate bool

	// At most one of these is set. With neither, the original is the tree's recipe,
	// or for a BranchImage the entry's verdict_url.
	OriginalImage, Original string

	Record bool // in the recipe's roundtrip.json

	Place settings.Flags // of the tree, where one is needed
	Index target.Index   // its Progress also takes warnings
}

// A Result holds the two sides. The branch has a verdict.
type Result struct {
	Original *contract.Snapshot // nil if it could not be downloaded
	Branch   runner.Outcome

	// If a record was asked for, one of these is set.
	Recorded    string // the file
	NotRecorded error
}

// A SideError says that one side has no verdict.
type SideError struct {
	Side    string
	Outcome runner.Outcome
}

func (e *SideError) Error() string { return e.Side + " has no verdict" }

// A comparison is a request that is under way.
type comparison struct {
	Request
	runner *runner.Runner
	// These are nil if the request needs no tree.
	catalogue *catalogue.Catalogue
	recipe    *catalogue.Recipe
}

// Run compares, writes the bundle, and records a proof if that is asked for.
func (q Request) Run(ctx context.Context, r *runner.Runner) (result Result, err error) {
	if err := q.check(); err != nil {
		return result, err
	}
	if err := q.clear(); err != nil {
		return result, err
	}
	branchPath, branchErr := safewrite.Resolve(filepath.Join(q.Dir, BranchFile))
	originalPath, originalErr := safewrite.Resolve(filepath.Join(q.Dir, OriginalFile))
	c := &comparison{Request: q, runner: r}
	if err := cmp.Or(branchErr, originalErr, c.findRecipe()); err != nil {
		return result, err
	}

	run := c.runSource
	if q.BranchImage != "" {
		run = c.runImage
	} else if q.FixCandidate {
		run = c.runFixCandidate
	}
	original, branch, err := run(ctx)
	if err != nil {
		return result, err
	}
	result.Original, result.Branch = original.Snapshot, branch
	bundle := []safewrite.File{{Path: branchPath, Data: branch.Document}}
	if result.Original != nil {
		bundle = append(bundle, safewrite.File{Path: originalPath, Data: original.Document})
	}
	if err := safewrite.WriteAndSweep(bundle...); err != nil || !q.Record {
		return result, err
	}
	result.NotRecorded = whyNoProof(result)
	if result.NotRecorded == nil {
		result.Recorded, err = c.record(*result.Original, *branch.Snapshot)
	}
	return result, err
}

func (q Request) check() error {
	branches := 0
	for _, given := range []bool{q.BranchImage != "", q.BranchSource != "", q.FixCandidate} {
		if given {
			branches++
		}
	}
	switch {
	case q.Slug == "" || q.Dir == "" || branches != 1:
		return errors.New("compare needs --slug, --out, and one of --branch-source, --fix-candidate and --branch-image")
	case q.Original != "" && q.OriginalImage != "":
		return errors.New("give --original or --original-image, not both")
	case q.FixCandidate && q.Original+q.OriginalImage != "":
		return errors.New("with --fix-candidate the page gives the original too; leave out --original and --original-image")
	}
	return nil
}

// checkSide returns an error unless an outcome has a verdict.
func checkSide(side string, o runner.Outcome) error {
	if o.Verdict == "" {
		return &SideError{side, o}
	}
	return nil
}

// runImage compares a layer 2 image that someone has built.
func (c *comparison) runImage(ctx context.Context) (original, branch runner.Outcome, err error) {
	if err := engine.CheckImage(c.BranchImage); err != nil {
		return original, branch, err
	}
	entry, err := c.Index.Entry(ctx, c.Slug)
	switch {
	case err != nil:
	case entry.Layer != 2:
		err = fmt.Errorf("%s is a layer %d recipe, and --branch-image takes only layer 2", c.Slug, entry.Layer)
	case c.OriginalImage != "":
		original, err = c.takeOriginal(c.runner.Run(ctx, runner.Target{Image: c.OriginalImage}))
	case c.Original == "" && !address.IsWeb(entry.VerdictURL): // an index may come from anywhere, so it does not get to name a local file
		c.Index.Progress(goingOn + "the index has no http or https verdict_url for " + c.Slug)
	default:
		original, err = c.readOriginal(ctx, cmp.Or(c.Original, entry.VerdictURL))
	}
	if err != nil {
		return original, branch, err
	}
	branch = c.runner.Run(ctx, runner.Target{Image: c.BranchImage})
	return original, branch, checkSide(theBranch, branch)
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

// takeOriginal passes on the warnings of the original's run, which the table has no place for.
func (c *comparison) takeOriginal(o runner.Outcome) (runner.Outcome, error) {
	if err := checkSide(theOriginal, o); err != nil {
		return o, err
	}
	for _, warning := range o.Warnings {
		c.Index.Progress("warning: in the original, " + warning)
	}
	return o, nil
}

// readOriginal returns an outcome with just a snapshot, or with nothing if that cannot be downloaded.
func (c *comparison) readOriginal(ctx context.Context, source string) (runner.Outcome, error) {
	data, err := c.Index.Read(ctx, source, kind.Snapshot.Limit)
	if err != nil && address.IsWeb(source) && ctx.Err() == nil {
		c.Index.Progress(goingOn + err.Error())
		return runner.Outcome{}, nil
	}
	var snapshot contract.Snapshot
	if err == nil {
		err = kind.Snapshot.Decode(source, data, &snapshot)
	}
	return runner.Outcome{Snapshot: &snapshot, Document: data}, err
}
