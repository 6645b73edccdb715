// Package compare is "verdict compare": it sets the verdict of a branch beside the original's, and records
// the proof of a fix.
package compare

import (
	"context"
	"errors"

	"github.com/vivarium-tools/genindex/internal/catalogue/site"
	"github.com/vivarium-tools/genindex/internal/format/address"
	"github.com/vivarium-tools/genindex/internal/format/contract"
	"github.com/vivarium-tools/genindex/internal/format/schema"
	"github.com/vivarium-tools/genindex/internal/verdict/outcome"
	"github.com/vivarium-tools/genindex/internal/verdict/runner"
	"github.com/vivarium-tools/genindex/internal/verdict/target"
	"github.com/vivarium-tools/genindex/recipe"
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

	Expected contract.Verdict // of the branch
	Record   bool             // in the recipe's roundtrip.json
	Finder   target.Finder
}

// A Result holds the two sides. The branch has a claim.
type Result struct {
	Slug     string
	Expected contract.Verdict
	Original *outcome.Run // nil if its snapshot could not be downloaded
	Branch   outcome.Series

	// If a record was asked for, one of these is set.
	Recorded    string // the file
	NotRecorded error
	// CouldRecord says that none was asked for, and that the same request would make one.
	CouldRecord bool
}

// A SideError says that one side has no verdict.
type SideError struct {
	Side   string // "the original" or "the branch"
	Series outcome.Series
}

func (e *SideError) Error() string { return e.Side + " has no verdict" }

// A comparison is a request that is under way.
type comparison struct {
	Request
	runner *runner.Runner
	// These are nil if the request needs no tree.
	plan   *site.Plan
	recipe *recipe.Recipe

	originalFile []byte // the snapshot that was given, which the bundle gets as it is
}

// Run compares, writes the bundle, and records a proof if that is asked for.
func (q Request) Run(ctx context.Context, r *runner.Runner) (Result, error) {
	if err := q.check(); err != nil {
		return Result{}, err
	}
	files, err := q.clearBundle()
	if err != nil {
		return Result{}, err
	}
	c := &comparison{Request: q, runner: r}
	if err := c.findRecipe(); err != nil {
		return Result{}, err
	}
	original, branch, err := c.sides(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Slug: q.Slug, Expected: q.Expected}
	if result.Original, err = c.takeOriginal(ctx, original); err != nil {
		return Result{}, err
	}
	if err := c.checkOwner(result.Original); err != nil {
		return Result{}, err
	}
	if result.Branch, err = c.runBranch(ctx, branch); err != nil {
		return Result{}, err
	}
	if err := files.write(result, c.originalFile); err != nil {
		return Result{}, err
	}
	result.CouldRecord = c.wouldRecord(result)
	err = c.recordProof(&result)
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
	case q.FixCandidate && (q.Original != "" || q.OriginalImage != ""):
		return errors.New(
			"with --fix-candidate the page gives the original too; leave out --original and --original-image")
	}
	return nil
}

// takeOriginal reads the original's snapshot, or else runs it. It returns nil if that cannot be downloaded.
func (c *comparison) takeOriginal(ctx context.Context, s side) (*outcome.Run, error) {
	switch {
	case c.Original != "":
		return c.readOriginal(ctx, c.Original)
	case c.OriginalImage != "":
		s.target = runner.Target{Image: &runner.Image{Ref: c.OriginalImage}, Expected: s.target.Expected}
	case c.BranchImage != "" && address.IsWeb(s.snapshotURL):
		return c.readOriginal(ctx, s.snapshotURL)
	case c.BranchImage != "": // an index may come from anywhere, so it does not get to name a local file
		c.runner.Config.Warn(goingOn + "the index has no http or https verdict_url for " + c.Slug)
		return nil, nil
	}
	series := c.runner.Run(ctx, s.target)
	if series.Claim() == "" {
		return nil, &SideError{"the original", series}
	}
	for _, warning := range series.Cautions() { // the table has no place for them
		c.runner.Config.Warn("in the original, " + warning)
	}
	return &series.Run, nil
}

const goingOn = "going on without the original: "

func (c *comparison) readOriginal(ctx context.Context, source string) (*outcome.Run, error) {
	data, err := c.Finder.Read(ctx, source, schema.Snapshot.Limit)
	if err != nil && address.IsWeb(source) && ctx.Err() == nil {
		c.runner.Config.Warn(goingOn + err.Error())
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var snapshot contract.Snapshot
	if err := schema.Snapshot.Decode(source, data, &snapshot); err != nil {
		return nil, err
	}
	c.originalFile = data
	return new(outcome.Stored(snapshot)), nil
}

func (c *comparison) runBranch(ctx context.Context, s side) (outcome.Series, error) {
	s.target.Expected = contract.Reproduced // so that a branch's claim of a fix is always confirmed
	series := c.runner.Run(ctx, s.target)
	if series.Claim() == "" {
		return series, &SideError{"the branch", series}
	}
	return series, nil
}

// ProvesNothing says why a branch that was expected to fix the bug, and says that it does, proves no fix.
// It returns nil if it does prove one, or if the original is not known.
func (r Result) ProvesNothing() error {
	if r.Expected != contract.Unreproduced || r.Branch.Claim() != contract.Unreproduced {
		return nil
	}
	if r.Original != nil && r.Original.Claim() != contract.Reproduced {
		return errors.New("the original did not reproduce the bug")
	}
	if _, isInDoubt := r.Branch.Outcome.(outcome.UnconfirmedFix); isInDoubt {
		return errors.New("the branch is unconfirmed")
	}
	return nil
}
