// Package compare sets the verdict of a branch beside the original's, and records the proof of a fix.
package compare

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/disk"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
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

	target.Finder // its Progress also takes warnings
}

// A Result holds the two sides. The branch has a verdict.
type Result struct {
	Original runner.Outcome // it has no snapshot if that could not be downloaded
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

// A Runner is a [runner.Runner].
type Runner interface {
	Run(context.Context, runner.Target) runner.Outcome
}

// A comparison is a request that is under way.
type comparison struct {
	Request
	runner Runner
	// These are nil if the request needs no tree.
	plan   *site.Plan
	recipe *recipe.Recipe
}

// Run compares, writes the bundle, and records a proof if that is asked for.
func (q Request) Run(ctx context.Context, r Runner) (result Result, err error) {
	if err := q.check(); err != nil {
		return result, err
	}
	if err := q.clear(); err != nil {
		return result, err
	}
	branchPath, branchErr := disk.Resolve(filepath.Join(q.Dir, BranchFile))
	originalPath, originalErr := disk.Resolve(filepath.Join(q.Dir, OriginalFile))
	c := &comparison{Request: q, runner: r}
	if err := cmp.Or(branchErr, originalErr, c.findRecipe()); err != nil {
		return result, err
	}

	original, branch, err := c.runBoth(ctx)
	if err != nil {
		return result, err
	}
	result.Original, result.Branch = original, branch
	bundle := []disk.File{{Path: branchPath, Data: branch.Document}}
	if original.Snapshot != nil {
		bundle = append(bundle, disk.File{Path: originalPath, Data: original.Document})
	}
	if err := disk.WriteAndSweep(bundle...); err != nil || !q.Record {
		return result, err
	}
	result.NotRecorded = whyNoProof(result)
	if result.NotRecorded == nil {
		result.Recorded, err = c.record(*original.Snapshot, *branch.Snapshot)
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
		return errors.New(
			"with --fix-candidate the page gives the original too; leave out --original and --original-image")
	}
	return nil
}

// runBoth returns the outcomes of the two sides. Only the original's may be empty.
func (c *comparison) runBoth(ctx context.Context) (original, branch runner.Outcome, err error) {
	unfixed, changed, err := c.sides(ctx)
	if err != nil {
		return original, branch, err
	}
	original, err = c.takeOriginal(ctx, unfixed)
	if err == nil && c.Record && original.Snapshot != nil {
		err = c.checkOriginal(original.Snapshot.ImageTag)
	}
	if err != nil {
		return original, branch, err
	}
	changed.Expected = contract.Reproduced // a branch's claim of a fix is always news
	branch = c.run(ctx, changed)
	if branch.Verdict == "" {
		err = &SideError{theBranch, branch}
	}
	return original, branch, err
}

// takeOriginal reads the original's snapshot, or else runs it.
func (c *comparison) takeOriginal(ctx context.Context, s side) (runner.Outcome, error) {
	switch {
	case c.Original != "":
		return c.readOriginal(ctx, c.Original)
	case c.OriginalImage != "":
		s = side{Target: runner.Target{Image: c.OriginalImage, Expected: s.Expected}}
	case c.BranchImage != "" && address.IsWeb(s.snapshotURL):
		return c.readOriginal(ctx, s.snapshotURL)
	case c.BranchImage != "": // an index may come from anywhere, so it does not get to name a local file
		c.Config.Progress(goingOn + "the index has no http or https verdict_url for " + c.Slug)
		return runner.Outcome{}, nil
	}
	o := c.run(ctx, s)
	if o.Verdict == "" {
		return o, &SideError{theOriginal, o}
	}
	for _, warning := range o.Warnings { // the table has no place for them
		c.Config.Progress("warning: in the original, " + warning)
	}
	return o, nil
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

// readOriginal returns an outcome with just a snapshot, or with nothing if that cannot be downloaded.
func (c *comparison) readOriginal(ctx context.Context, source string) (runner.Outcome, error) {
	data, err := c.Read(ctx, source, schema.Snapshot.Limit)
	if err != nil && address.IsWeb(source) && ctx.Err() == nil {
		c.Config.Progress(goingOn + err.Error())
		return runner.Outcome{}, nil
	}
	var snapshot contract.Snapshot
	if err == nil {
		err = schema.Snapshot.Decode(source, data, &snapshot)
	}
	return runner.Outcome{Verdict: snapshot.Verdict, Snapshot: &snapshot, Document: data}, err
}
